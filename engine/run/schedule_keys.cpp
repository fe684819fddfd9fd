#include "engine/run/schedule_keys.hpp"

#include "engine/model/span_type.hpp"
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

bool is_timeless(const Timekeeping& timekeeping) {
    return timekeeping.end == Timekeeping::End::timeless;
}

bool has_intervals(const Timekeeping& timekeeping) {
    return !is_timeless(timekeeping) || timekeeping.counts_iterations();
}

/// The interval that cuts the run into so many parts, as YAML.
std::string interval_for(int parts, const Timekeeping& timekeeping, Span length) {
    if (length.is_endless()) {
        length.time = split_quantity(fmt::format("{:.0e}", timekeeping.expected_length))->number; // rounded
    }
    if (length.counts_steps() || !std::isnormal(length.time)) {
        constexpr std::int64_t beyond_any_run = Span::no_steps >> 12;
        const std::int64_t steps = length.counts_steps() ? length.steps : beyond_any_run;
        return fmt::format("{} steps", maths::parts_to_cover<std::int64_t>(steps, parts));
    }
    return fmt::format("{} {}", length.time / parts, timekeeping.unit == units::none ? "" : timekeeping.unit);
}

std::string sample_interval(const Timekeeping& timekeeping, const Span& length) {
    if (!timekeeping.sample_interval.empty()) {
        return timekeeping.sample_interval;
    }
    return timekeeping.samples > 0 ? interval_for(timekeeping.samples, timekeeping, length) : "1 steps";
}

/// A default that depends on the run has none in the keys as they are described.
void set_default(Key& key, const std::optional<Span>& end, const std::function<std::string()>& yaml) {
    end ? key.otherwise(yaml()) : key.optional();
}

Type<Frames> frame_keys(const Timekeeping& timekeeping, const Outputs& outputs, const std::optional<Span>& end) {
    std::vector<std::string> all;
    std::vector<std::string> by_default;
    for (const FieldOutput& field : outputs.fields) {
        all.push_back(field.name);
        if (field.when == When::by_default || field.when == When::once) {
            by_default.push_back(field.name);
        }
    }
    Keys<Frames> keys;
    set_default(
        keys.add("every", &Frames::every, span(timekeeping.unit))
            .help("Interval between frames: a time, or a count such as 100 steps. By default a run has 20 to 50."),
        is_timeless(timekeeping) ? std::nullopt : end,
        [&] { return interval_for(timekeeping.frames, timekeeping, *end); });
    set_default(keys.add("names", &Frames::names, list_of(end ? word(all) : text()))
                    .help("The fields that each frame holds; by default those that the module chooses."),
                end, [&] { return fmt::format("[{}]", joined(by_default, ", ")); });
    return (has_intervals(timekeeping) ? keys : keys.without({"every"})).section();
}

Type<Output> output_keys(const Timekeeping& timekeeping, const Outputs& outputs, const std::optional<Span>& end) {
    Keys<Output> series;
    set_default(
        series.add("every", &Output::series_every, span(timekeeping.unit))
            .help("Interval between samples: a time, or a count such as 10 steps. Each module has its default."),
        end, [&] { return sample_interval(timekeeping, *end); });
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
    return (has_intervals(timekeeping) ? keys : keys.without({"series"})).section();
}

Type<Time> time_keys(const std::string& unit) {
    Keys<Time> keys;
    keys.add("end", &Time::end, quantity(unit, positive)).help("The run ends at or just past this time.");
    keys.add("steps", &Time::steps, count(at_least_one)).help("The run ends after this many steps.");
    keys.add("step", &Time::step, or_word("auto", quantity(unit, positive)))
        .otherwise("auto")
        .help("A fixed time step, or auto for the module's stable step.");
    return keys.section();
}

} // namespace

Shape time_shape() {
    return time_keys(units::time).shape;
}

Shape output_shape() {
    return output_keys({}, {}, std::nullopt).shape;
}

void read_time(const Timekeeping& timekeeping, RunSettings& settings, Reading& reading) {
    Time time;
    Node& node = *reading.document().find("time");
    if (is_timeless(timekeeping)) {
        if (!node.children.empty() || node.is_scalar()) {
            reading.error(node, "this model has no time", "remove the key");
        }
        reading.document().erase("time");
        return;
    }
    reading.attempt(node, [&] { time_keys(timekeeping.unit).read(node, time, reading); });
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
        reading.error(
            "time.end", "this key is missing",
            fmt::format("add it, as in time: {{end: {}}}, or give time.steps", readable(60, timekeeping.unit)));
    }
}

double read_output(const Timekeeping& timekeeping, const Outputs& outputs, RunSettings& settings, Reading& reading) {
    Output output;
    Node& node = *reading.document().find("output");
    reading.attempt(node, [&] { output_keys(timekeeping, outputs, settings.end).read(node, output, reading); });
    settings.series_every = output.series_every;
    if (output.frames) {
        settings.frame_every = settings.asked_frame_every = output.frames->every;
        const auto& names = output.frames->names;
        for (const FieldOutput& field : outputs.fields) {
            const bool is_choice =
                field.when == When::by_default || field.when == When::on_request || field.when == When::once;
            if (is_choice && std::find(names.begin(), names.end(), field.name) != names.end()) {
                settings.fields.push_back(field.name);
            }
        }
    }
    return output.checkpoint_every;
}

} // namespace lockstep
