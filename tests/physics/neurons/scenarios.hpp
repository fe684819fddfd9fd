#pragma once

#include "tests/support/support.hpp"

namespace lockstep::test {

/// A source that fires once, onto a neuron that never does.
inline constexpr const char* one_synapse = R"(
physics: neurons
precision: double
time: {end: 20 ms}
model:
  neuron_types:
    cell: {type: lif, c_m: 200 pF, tau_m: 10 ms, e_l: 0 mV, v_th: 1 kV, v_reset: 0 mV,
           receptors: {syn: {type: current_exp, tau: 2 ms}}}
  populations:
    a: {size: 1, neuron: {type: spike_source, times: [[1 ms]]}}
    b: {size: 1, neuron: cell}
  projections:
    q: {from: a, to: b, rule: {type: all_to_all}, weight: 100 pA, delay: 1 ms}
  probes:
    b: {population: b, variables: [v]}
output: {series: {every: 1 steps}, fields: {every: 20 ms}}
)";

/// The last value of a series.
inline double last_of(const Outcome& outcome, const std::string& series) {
    return outcome.curve(series).values.back();
}

} // namespace lockstep::test
