# `pairing` repeats the slice experiment of Sjostrom, Turrigiano and Nelson (2001), Neuron 32, 1149: 60 spike pairs at
# 0.1, 10, 20, 40 and 50 Hz, post 10 ms after pre (synapses 0-4) or before it (5-9), under the minimal triplet rule of
# Pfister and Gerstner (2006). The 0.1 Hz pairs are given at 1 Hz: the traces are gone by then. The file's post spikes
# are 1 ms early, since they take the delay to reach the synapse.
title: Spike-timing-dependent and short-term plasticity
physics: neurons
cost: quick
precision: double

time: {end: 60 s, step: 1 ms}

model:
  neuron_types:
    cell: {type: lif, c_m: 250 pF, tau_m: 10 ms, e_l: -65 mV, v_th: 0 mV, v_reset: -65 mV, receptors: {syn: {type: current_exp, tau: 3 ms}}}
  populations:
    pre: {size: 10, neuron: {type: spike_source, file: data/pairing_pre.csv}}
    post: {size: 10, neuron: {type: spike_source, file: data/pairing_post.csv}}
    a: {size: 1, neuron: {type: spike_source, times: [[10 ms, 30 ms, 50 ms, 70 ms, 90 ms]]}}
    b: {size: 1, neuron: {type: spike_source, times: [[12 ms, 27 ms, 45 ms, 48 ms, 95 ms]]}}    # 27 + 3 meets 30
    depressing: {size: 1, neuron: cell}
    facilitating: {size: 1, neuron: cell}
  projections:
    pairing:
      {from: pre, to: post, rule: {type: one_to_one}, weight: 100 pA, delay: 1 ms,
       stdp: {tau_plus: 16.8 ms, tau_minus: 33.7 ms, tau_triplet: 114 ms, a_plus: 0, a_triplet: 0.65 pA, a_minus: 0.71 pA, w_max: 400 pA}}
    additive:
      {from: a, to: b, rule: {type: one_to_one}, weight: 95 pA, delay: 3 ms,
       stdp: {tau_plus: 20 ms, tau_minus: 30 ms, a_plus: 10 pA, a_minus: 8 pA, w_max: 100 pA}}
    multiplicative:
      {from: a, to: b, rule: {type: one_to_one}, weight: 40 pA, delay: 3 ms,
       stdp: {tau_plus: 20 ms, tau_minus: 30 ms, a_plus: 10 pA, a_minus: 8 pA, mu_plus: 0.4, mu_minus: 1, w_max: 100 pA}}
    depressing: {from: a, to: depressing, rule: {type: one_to_one}, weight: 200 pA, delay: 1 ms, short_term: {u: 0.5, tau_rec: 800 ms}}
    facilitating: {from: a, to: facilitating, rule: {type: one_to_one}, weight: 200 pA, delay: 1 ms, short_term: {u: 0.1, tau_rec: 100 ms, tau_fac: 500 ms}}
  probes:
    depressing: {population: depressing, variables: [syn]}
    facilitating: {population: facilitating, variables: [syn]}

output:
  series: {every: 1 ms}
  fields: none

measure:
  depressed: {value: probes.depressing.syn, at: 91 ms}
  facilitated: {value: probes.facilitating.syn, at: 91 ms}

expect:
  - curve: projections.pairing.weight_by_target
    points: [[0, 100.0033 pA], [1, 111.8641 pA], [2, 122.7795 pA], [3, 153.2112 pA], [4, 176.2731 pA],
             [5, 68.338 pA], [6, 66.7787 pA], [7, 65.8265 pA], [8, 117.3715 pA], [9, 174.9177 pA]]
    rms_within: 0.001 pA
    source: direct sums over all spike pairs and triplets
  - {result: projections.additive.weight_mean, value: 93.16365 pA, within: 0.0001 pA, source: direct sums}
  - {result: projections.multiplicative.weight_mean, value: 54.28773 pA, within: 0.0001 pA, source: direct sums}
  - {result: depressed, value: 10.22197 pA, within: 0.0001 pA, source: the Tsodyks-Markram recursion}
  - {result: facilitated, value: 41.74553 pA, within: 0.0001 pA, source: the Tsodyks-Markram recursion}
