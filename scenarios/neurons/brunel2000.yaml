# Brunel (2000), J. Comput. Neurosci. 8, 183, model A at full size: 12,500 neurons, 15.6 million synapses, in the
# asynchronous irregular state. `g: 6, eta: 4` gives the fast oscillation (his Table 1: 60.7 Hz, 180 Hz).
# `free` is unconnected and driven by white noise, for the Siegert formula.
title: Brunel's balanced random network
physics: neurons
cost: quick
seed: 1

parameters:
  j: 0.1 mV
  g: 5
  eta: 2

time: {end: 1.2 s, step: 0.1 ms}

model:
  neuron_types:
    cell:
      type: lif
      c_m: 250 pF
      tau_m: 20 ms
      e_l: 0 mV
      v_th: 20 mV
      v_reset: 10 mV
      t_ref: 2 ms
      receptors: {syn: {type: delta}}
  populations:
    exc: {size: 10000, neuron: cell}
    inh: {size: 2500, neuron: cell}
    free: {size: 4000, neuron: cell, initial: {v: {uniform: [10 mV, 20 mV]}}}
  projections:
    exc: {from: exc, to: [exc, inh], rule: {type: fixed_indegree, k: 1000}, weight: = j, delay: 1.5 ms}
    inh: {from: inh, to: [exc, inh], rule: {type: fixed_indegree, k: 250}, weight: = -g * j, delay: 1.5 ms}
  inputs:
    external: {type: poisson, to: [exc, inh], count: 1000, rate: = eta * 0.02 / (j * 1000 * 0.02), weight: = j}
    # mu = 16 mV, sigma = std * sqrt(interval * tau_m) / c_m = 5 mV
    white: {type: noise, to: free, mean: 200 pA, std: 883.883 pA, interval: 0.1 ms}
  analysis: {from: 200 ms}

expect:
  - {result: synapse_count, value: 15625000, within: 0, source: "12,500 x 1250"}
  - {result: projections.exc.indegree_std, value: 0, within: 1e-9, source: the rule}
  - {result: populations.exc.rate, value: 37.7 Hz, within: 3 %, source: "Brunel (2000), Table 1, simulation; his theory gives 38.0 Hz"}
  - {result: populations.inh.rate, value: 37.7 Hz, within: 3 %, source: "Brunel (2000), Table 1"}
  - result: populations.free.rate
    value: 11.81 Hz
    within: 2 %
    source: Siegert's formula, with the threshold raised by 0.5826 sigma sqrt(h / tau_m) for crossings missed between steps
