#include "engine/compute/median.hpp"
#include "engine/scenario/text.hpp"
#include "physics/heart/analysis/history.hpp"

#include <fmt/core.h>

namespace lockstep::heart {
namespace {

template <class Item, class Part>
std::vector<double> column_of(const std::vector<Item>& items, const Part& part) {
    std::vector<double> values(items.size());
    std::transform(items.begin(), items.end(), values.begin(),
                   [&](const Item& item) { return double(std::invoke(part, item)); });
    return values;
}

template <class Item>
std::vector<std::vector<Item>> by_owner(const std::vector<Item>& items, int Item::*owner, std::size_t owners) {
    std::vector<std::vector<Item>> lists(owners);
    for (const Item& item : items) {
        lists.at(item.*owner).push_back(item);
    }
    return lists;
}

std::vector<std::int32_t> as_flags(const std::vector<double>& values) {
    return {values.begin(), values.end()};
}

void report_beats(const History& history, Sink& sink) {
    for (int part = chamber::count - 1; part >= 0; --part) {
        const std::vector<Beat>& beats = history.beats[part];
        sink.result("beats." + chamber_names[part], double(beats.size()));
        sink.table("beats." + chamber_names[part], {column_of(beats, &Beat::start), column_of(beats, &Beat::end),
                                                    column_of(beats, &Beat::repolarised)});
    }
    const auto& [ventricles, atria] = history.beats;
    if (ventricles.empty()) {
        return;
    }
    const Beat& last = ventricles.back();
    sink.result("qrs_duration", last.end - last.start);
    sink.result("qt_interval", last.repolarised - last.start);
    if (ventricles.size() > 1) {
        sink.result("rr_interval", last.start - ventricles[ventricles.size() - 2].start);
    }
    const auto p_wave =
        std::find_if(atria.rbegin(), atria.rend(), [&](const Beat& beat) { return beat.start < last.start; });
    if (p_wave != atria.rend()) {
        sink.result("pr_interval", last.start - p_wave->start);
        sink.result("p_duration", p_wave->end - p_wave->start);
    }
}

void report_probe(const std::string& name, const std::vector<ProbeFiring>& firings, Sink& sink) {
    sink.result(name + ".count", double(firings.size()));
    if (!firings.empty()) {
        sink.result(name + ".activation_time", firings.front().time);
        sink.result(name + ".last_activation_time", firings.back().time);
        sink.result(name + ".last_apd", firings.back().apd);
        sink.result(name + ".last_di", firings.back().di);
    }
    if (firings.size() > 1) {
        const ProbeFiring& before = firings[firings.size() - 2];
        sink.result(name + ".cycle_length", firings.back().time - before.time);
        sink.result(name + ".alternans", std::abs(firings.back().apd - before.apd));
    }
    const Curve restitution{column_of(firings, &ProbeFiring::di), column_of(firings, &ProbeFiring::apd)};
    sink.table(name, {column_of(firings, &ProbeFiring::time), restitution.values, restitution.abscissae});
    sink.curve(name + ".restitution", restitution);
}

void report_path(const std::string& name, const std::vector<PathEntry>& entries, Sink& sink) {
    const auto is_block = [](const PathEntry& entry) { return std::isnan(entry.delay); };
    const auto blocks = std::count_if(entries.begin(), entries.end(), is_block);
    sink.result(name + ".conducted", double(std::ssize(entries) - blocks));
    sink.result(name + ".blocked", double(blocks));
    if (const auto last = std::find_if_not(entries.rbegin(), entries.rend(), is_block); last != entries.rend()) {
        sink.result(name + ".last_delay", last->delay);
    }
    sink.table(name, {column_of(entries, &PathEntry::time), column_of(entries, &PathEntry::delay),
                      as_flags(column_of(entries, is_block)), as_flags(column_of(entries, &PathEntry::end))});
}

/// `captures` has the pulses that were given, in the order of `Setup::pulses`.
void report_stimulus(const Setup& setup, int stimulus, const std::vector<std::uint32_t>& captures, Sink& sink) {
    constexpr std::size_t most_named = 8;
    const std::string name = "stimuli." + setup.settings.stimuli[stimulus].name;
    std::vector<double> times;
    std::vector<std::int32_t> captured;
    Names misses;
    int too_late = 0;
    for (std::size_t pulse = 0; pulse < setup.pulses.size(); ++pulse) {
        if (setup.pulses[pulse].stimulus == stimulus && pulse >= captures.size()) {
            ++too_late;
        } else if (setup.pulses[pulse].stimulus == stimulus) {
            times.push_back(setup.pulses[pulse].time);
            if (captured.emplace_back(captures[pulse]) == 0 && misses.size() <= most_named) {
                misses.push_back(misses.size() < most_named ? readable(times.back(), units::time, 6) : "...");
            }
        }
    }
    const auto hits = std::count(captured.begin(), captured.end(), 1);
    sink.result(name + ".captured", double(hits));
    if (!misses.empty()) {
        sink.warning(fmt::format("{}: {} of {} pulses did not capture, at {}", name, std::ssize(times) - hits,
                                 times.size(), joined(misses, ", ")));
    }
    if (too_late > 0) {
        sink.warning(
            fmt::format("{}: the run ends before {} of its {} pulses", name, too_late, times.size() + too_late));
    }
    sink.table(name, {times, captured});
}

void report_tissues(const Setup& setup, const Cells* cells, const Past* pasts, Sink& sink) {
    struct Activation {
        double voxels = 0;
        double fired = 0;
        double sum = 0;
        double first = never;
        double latest = -never;
    };
    std::vector<Activation> of_tissues(setup.settings.tissues.size());
    for (int voxel = 0; voxel < setup.anatomy.voxels; ++voxel) {
        Activation& own = of_tissues[cells[voxel].tissue - 1];
        ++own.voxels;
        if (const double time = pasts[voxel].first_fired; time != never) {
            own = {own.voxels, own.fired + 1, own.sum + time, std::min(own.first, time), std::max(own.latest, time)};
        }
    }
    for (std::size_t tissue = 0; tissue < of_tissues.size(); ++tissue) {
        const Activation& own = of_tissues[tissue];
        const std::string name = "tissues." + setup.settings.tissues[tissue].name;
        if (setup.settings.tissues[tissue].value.speed) {
            sink.result(name + ".volume", own.voxels * std::pow(setup.anatomy.grid.spacing, 3));
            sink.result(name + ".activated_fraction", own.fired / own.voxels);
            sink.result(name + ".first_activation", own.first);
            sink.result(name + ".mean_activation", own.sum / own.fired);
            sink.result(name + ".latest_activation", own.latest);
        }
    }
}

void report_reentry(const Heart& heart, const Stepper& stepper, const Past* pasts, double onset, bool is_active,
                    Sink& sink) {
    sink.result("reentry.detected", onset != never ? 1 : 0);
    sink.result("reentry.sustained", onset != never && is_active ? 1 : 0);
    if (onset == never) {
        return;
    }
    const HostView<Timing> timings = stepper.view(heart.timings, heart.voxels);
    std::vector<double> cycles;
    std::size_t still_reentered = 0;
    for (int voxel = 0; voxel < heart.voxels; ++voxel) {
        still_reentered += pasts[voxel].is_reentered;
        if (pasts[voxel].was_ever_reentered != 0) {
            cycles.push_back(timings[voxel].fired - pasts[voxel].fired_before);
        }
    }
    if (2 * still_reentered <= cycles.size()) {
        sink.warning(
            "reentry: later waves of another origin have passed, so sustained and cycle_length may describe those");
    }
    sink.result("reentry.onset", onset);
    sink.result("reentry.cycle_length", median(std::move(cycles)));
}

} // namespace

void report(const Setup& setup, const Heart& heart, const Stepper& stepper, const History& history, double now,
            Sink& sink) {
    const Settings& settings = setup.settings;
    const Agenda agenda = stepper.view(heart.clock, 1)[0].agenda;
    const HostView<Past> pasts = stepper.view(heart.pasts, heart.voxels);
    const bool has_front = agenda.waiting + agenda.fired > 0;
    sink.result("voxels", heart.voxels);
    sink.result("activations", double(history.firings));
    report_reentry(heart, stepper, pasts.get(), history.reentry_onset, has_front || agenda.exit_time != never, sink);
    report_beats(history, sink);
    const std::vector<Beat>& beats = history.beats[chamber::ventricles];
    // Re-entry within the ventricles makes one beat that never ends.
    if (has_front && !beats.empty() && now - beats.back().end < 10 * heart.step &&
        (history.reentry_onset == never || history.reentry_onset < beats.back().start)) {
        sink.warning("qrs_duration: the run ends while a front is on its way, so the last beat is cut short");
    }
    const bool has_ventricles = std::any_of(settings.tissues.begin(), settings.tissues.end(), [](const auto& tissue) {
        return tissue.value.speed && tissue.value.chamber == chamber::ventricles;
    });
    if (!history.beats[chamber::atria].empty() && beats.empty() && has_ventricles) {
        sink.warning("beats.ventricles: the atria have fired, but no wave has reached the ventricles");
    }
    const auto captures = download(stepper, heart.captures, agenda.next_pulse);
    for (std::size_t stimulus = 0; stimulus < settings.stimuli.size(); ++stimulus) {
        report_stimulus(setup, int(stimulus), captures, sink);
    }
    const auto firings = by_owner(history.probe_firings, &ProbeFiring::probe, settings.probes.size());
    for (std::size_t probe = 0; probe < firings.size(); ++probe) {
        report_probe("probes." + settings.probes[probe].name, firings[probe], sink);
    }
    const auto entries = by_owner(history.path_entries, &PathEntry::path, settings.paths.size());
    for (std::size_t path = 0; path < entries.size(); ++path) {
        report_path("paths." + settings.paths[path].name, entries[path], sink);
    }
    report_tissues(setup, stepper.view(heart.cells, heart.voxels).get(), pasts.get(), sink);
}

} // namespace lockstep::heart
