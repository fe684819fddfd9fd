#pragma once

#include "engine/model/sink.hpp"
#include "physics/heart/solver/state.hpp"

namespace lockstep::heart {

/// What the host keeps of a run. Each list is in the order of its times.
struct History {
    std::array<std::vector<Beat>, chamber::count> beats;
    std::vector<ProbeFiring> probe_firings;
    std::vector<PathEntry> path_entries;
    double reentry_onset = never;
    std::int64_t firings = 0;

    void add(const Tally& window);

    /// Empties the logs of the back end, and hands out the probes' new firings.
    void take_logs(const Heart& heart, const Stepper& stepper, Sink& sink);

    void state(Archive& archive);
};

/// The results, curves and tables of the end.
void report(const Setup& setup, const Heart& heart, const Stepper& stepper, const History& history, double now,
            Sink& sink);

/// The fields that the scenario asks for and, at the end, the maps.
Frame frame_of(const Setup& setup, const Heart& heart, Stepper& stepper, double now, bool is_end);

} // namespace lockstep::heart
