#pragma once

#include "physics/neurons/setup/setup.hpp"
#include "physics/neurons/setup/wiring/synapse_jobs.hpp"

/// How large a network will be, known before it is built.
namespace lockstep::neurons {

/// From a projection to the target at `place` among its own, without a list.
PathwaySetup pathway_to(const Settings& settings, int projection, int place);

/// Exact for the fixed rules and for a list that has been read. A rule by distance is sampled.
double expected_synapses(const Settings& settings, const PathwaySetup& pathway, std::uint64_t seed);

Memory memory_needed(const Settings& settings, Backend backend, const RunSettings& run);

/// A pair that lies at `max_distance` but for rounding is within it.
inline double reach_of(const Rule& rule) {
    return rule.max_distance.value_or(maths::infinity) * (1 + 1e-9);
}

} // namespace lockstep::neurons
