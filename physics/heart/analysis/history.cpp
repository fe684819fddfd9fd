#include "physics/heart/analysis/history.hpp"

namespace lockstep::heart {
namespace {

/// Threads log in no order.
template <class Item>
void append_in_order(std::vector<Item>& all, const std::vector<Item>& more, int Item::*owner) {
    const auto is_earlier = [&](const Item& a, const Item& b) {
        return std::pair(a.time, a.*owner) < std::pair(b.time, b.*owner);
    };
    for (const Item& item : more) {
        all.insert(std::upper_bound(all.begin(), all.end(), item, is_earlier), item);
    }
}

} // namespace

void History::add(const Tally& window) {
    firings += window.firings;
    reentry_onset = std::min(reentry_onset, window.reentry_onset);
    for (int part = 0; part < chamber::count; ++part) {
        Beat beat = window.beats[part];
        while (!beats[part].empty() && beat.start - beats[part].back().end <= beat_gap + time_rounding) {
            beat.add(beats[part].back());
            beats[part].pop_back();
        }
        if (beat.start != never) {
            beats[part].push_back(beat);
        }
    }
}

void History::take_logs(const Heart& heart, const Stepper& stepper, Sink& sink) {
    Clock clock = stepper.view(heart.clock, 1)[0];
    std::vector<ProbeFiring> fresh;
    append_in_order(fresh, download(stepper, heart.probe_log, std::exchange(clock.probe_firings, 0)),
                    &ProbeFiring::probe);
    for (const ProbeFiring& firing : fresh) {
        sink.samples(1 + firing.probe, {firing.time, firing.apd});
    }
    append_in_order(probe_firings, fresh, &ProbeFiring::probe);
    append_in_order(path_entries, download(stepper, heart.path_log, std::exchange(clock.path_entries, 0)),
                    &PathEntry::path);
    stepper.upload(heart.clock, std::span<const Clock>(&clock, 1));
}

void History::state(Archive& archive) {
    archive.number("history/firings", firings);
    archive.number("history/reentry_onset", reentry_onset);
    for (int part = 0; part < chamber::count; ++part) {
        const std::string name = "history/" + chamber_names[part];
        archive.count_of(name, beats[part]);
        archive.column(name + "/start", beats[part], &Beat::start);
        archive.column(name + "/end", beats[part], &Beat::end);
        archive.column(name + "/repolarised", beats[part], &Beat::repolarised);
    }
    archive.count_of("history/probes", probe_firings);
    archive.column("history/probes/probe", probe_firings, &ProbeFiring::probe);
    archive.column("history/probes/time", probe_firings, &ProbeFiring::time);
    archive.column("history/probes/apd", probe_firings, &ProbeFiring::apd);
    archive.column("history/probes/di", probe_firings, &ProbeFiring::di);
    archive.count_of("history/paths", path_entries);
    archive.column("history/paths/path", path_entries, &PathEntry::path);
    archive.column("history/paths/end", path_entries, &PathEntry::end);
    archive.column("history/paths/time", path_entries, &PathEntry::time);
    archive.column("history/paths/delay", path_entries, &PathEntry::delay);
}

} // namespace lockstep::heart
