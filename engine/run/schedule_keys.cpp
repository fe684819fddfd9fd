#include "engine/run/schedule_keys.hpp"

#include "engine/scenario/collections.hpp"
#include "engine/scenario/text.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace lockstep {
namespace {

using When = FieldOutput::When;

constexpr Range at_least_one{1};

struct Time {
    std::optional<double> end;
    std::optional<std::int64_t> steps;
    std::optional<double> step;
};

struct Frames {
    Span every;
    std::vector<std::string> names;
};

struct Output {
    std::optional<Frames> frames;
    Span series_every;
    double checkpoint_every = 0;
};

/// A time, or a count such as `100 steps`.
Type<Span> span(const std::string& unit) {
    return {{Shape::Kind::any_of,
             unit,
             {},
             {},
             {quantity(unit, positive).shape, {Shape::Kind::count, "steps", at_least_one}}},
            [unit](Node& node, Span& value, Reading& reading) {
                const auto written = split_quantity(node.text);
                const bool in_steps = written && (written->unit == "steps" || written->unit == "step");
                value = in_steps ? Span{maths::infinity, whole_number(written->number, at_least_one)}
                                 : Span{read_quantity(node, unit, reading, positive)};
            }};
}

std::string default_frame_interval(const Timekeeping& timekeeping, const Span& end) {
    if (end.counts_steps() || !std::isnormal(end.time)) {
        const std::int64_t steps = end.counts_steps() ? end.steps : Span::no_steps >> 12;
        return fmt::format("{} steps", maths::parts_to_cover<std::int64_t>(steps, timekeeping.frames));
    }
    return fmt::format("{} {}", end.time / timekeeping.frames, timekeeping.unit == units::none ? "" : timekeeping.unit);
}

Type<Frames> frame_keys(const Timekeeping& timekeeping, const Outputs& outputs, const Span& end) {
    std::vector<std::string> all;
    std::vector<std::string> by_default;
    for (const FieldOutput& field : outputs.fields) {
        all.push_back(field.name);
        if (field.when == When::by_default) {
            by_default.push_back(field.name);
        }
    }
    Keys<Frames> keys;
    keys.add("every", &Frames::every, span(timekeeping.unit))
        .otherwise(default_frame_interval(timekeeping, end))
        .help("Interval between frames: a time, or a count such as 100 steps.");
    keys.add("names", &Frames::names, list_of(word(all)))
        .otherwise(fmt::format("[{}]", joined(by_default, ", ")))
        .help("The fields that each frame holds.");
    return keys.section();
}

Type<Output> output_keys(const Timekeeping& timekeeping, const Outputs& outputs, const Span& end) {
    Keys<Output> series;
    series.add("every", &Output::series_every, span(timekeeping.unit))
        .otherwise(timekeeping.series_every)
        .help("Interval between samples: a time, or a count such as 10 steps.");
    Keys<Output> checkpoint;
    checkpoint.add("every", &Output::checkpoint_every, quantity(units::time, positive))
        .otherwise("10 min")
        .help("Wall-clock time between checkpoints.");

    Keys<Output> keys;
    keys.add("fields", &Output::frames, or_word("none", frame_keys(timekeeping, outputs, end)))
        .otherwise("{}")
        .help("Frames for ParaView and results.h5, or none.");
    keys.add("series", series.section()).otherwise("{}").help("Numbers over time.");
    keys.add("checkpoint", checkpoint.section()).otherwise("{}").help("The state from which a run resumes.");
    return keys.section();
}

} // namespace

void read_time(const Timekeeping& timekeeping, RunSettings& settings, Reading& reading) {
    Keys<Time> keys;
    keys.add("end", &Time::end, quantity(timekeeping.unit, positive)).help("The run ends at or just past this time.");
    keys.add("steps", &Time::steps, count(at_least_one)).help("The run ends after this many steps.");
    keys.add("step", &Time::step, or_word("auto", quantity(timekeeping.unit, positive)))
        .otherwise("auto")
        .help("A fixed time step, or auto for the module's stable step.");
    Time time;
    Node& node = *reading.document().find("time");
    reading.attempt(node, [&] { keys.section().read(node, time, reading); });
    if (!reading.is_sound("time")) {
        return;
    }
    settings.step = time.step;
    settings.end = {time.end.value_or(maths::infinity), time.steps.value_or(Span::no_steps)};
    if (time.end && time.steps) {
        reading.error("time.steps", "give either end or steps");
    } else if ((time.end || time.steps) && timekeeping.end == Timekeeping::End::refused) {
        reading.error(time.end ? "time.end" : "time.steps", "this model decides by itself when it ends");
    } else if (!time.end && !time.steps && timekeeping.end == Timekeeping::End::required) {
        reading.error("time.end", "this key is missing", "add it, as in time: {end: 60 s}, or give time.steps");
    }
}

double read_output(const Timekeeping& timekeeping, const Outputs& outputs, RunSettings& settings, Reading& reading) {
    Output output;
    Node& node = *reading.document().find("output");
    reading.attempt(node, [&] { output_keys(timekeeping, outputs, settings.end).read(node, output, reading); });
    settings.series_every = output.series_every;
    if (output.frames) {
        settings.frame_every = output.frames->every;
        const auto& names = output.frames->names;
        for (const FieldOutput& field : outputs.fields) {
            const bool is_choice = field.when == When::by_default || field.when == When::on_request;
            if (is_choice && std::find(names.begin(), names.end(), field.name) != names.end()) {
                settings.fields.push_back(field.name);
            }
        }
    }
    return output.checkpoint_every;
}

} // namespace lockstep
