#pragma once

#include "tests/support/support.hpp"

namespace lockstep::test {

/// Over a barrier of 2.4 kB T, in a few hundred steps.
inline constexpr const char* quick_escape = R"yaml(
physics: josephson
model:
  junction: {type: normalised, damping: 0.5, temperature: 0.07}
  bias: {current: 0.8}
  trajectories: 256
  experiment: {type: escape}
)yaml";

/// At rest in its well, with no noise. With this step the samples fall on round times.
inline constexpr const char* quiet_junction = R"yaml(
physics: josephson
precision: double
time: {end: 40, step: 0.05}
model:
  junction: {type: normalised, damping: 0.2, temperature: 0}
  experiment: {type: escape}
  traces: 1
output: {series: {every: 1 steps}}
)yaml";

inline constexpr const char* physical_junction = R"yaml(
physics: josephson
time: {end: 1 ns}
model:
  junction: {critical_current: 10 uA, resistance: 60 ohm, capacitance: 0.3 pF, temperature: 4.2 K}
  bias: {current: 7 uA}
  trajectories: 8
  experiment: {type: escape}
)yaml";

inline const std::vector<double>& event_times(const Outcome& outcome, const std::string& table = "events") {
    return std::get<std::vector<double>>(outcome.tables.at(table).at(1));
}

inline Overrides operator+(Overrides first, const Overrides& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

} // namespace lockstep::test
