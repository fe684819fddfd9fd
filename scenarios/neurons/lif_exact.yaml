# Everything about integrate-and-fire neurons, receptors, inputs and wiring that has a closed form.
title: Integrate-and-fire neurons against exact solutions
physics: neurons
cost: quick
precision: double

time: {end: 500 ms, step: 0.1 ms}

model:
  neuron_types:
    cell:
      type: lif
      c_m: 250 pF
      tau_m: 10 ms
      e_l: -65 mV
      v_th: -50 mV
      v_reset: -65 mV
      t_ref: 2 ms
      receptors:
        jump: {type: delta}
        fast: {type: current_exp, tau: 0.5 ms}
        equal: {type: current_exp, tau: 10 ms}      # tau = tau_m: the usual formula is 0/0
        alpha: {type: current_alpha, tau: 2 ms}
    shunted:
      type: lif
      c_m: 200 pF
      g_l: 10 nS
      e_l: -60 mV
      v_th: 0 mV
      v_reset: -60 mV
      receptors:
        ampa: {type: conductance_exp, tau: 1 ms, e_rev: 0 mV}
        gaba: {type: conductance_alpha, tau: 3 ms, e_rev: -80 mV}
        slow: {type: conductance_beta, tau_rise: 2 ms, tau_decay: 20 ms, e_rev: 0 mV}
  populations:
    pulse: {size: 1, neuron: {type: spike_source, times: [[10 ms]]}}
    psp: {size: 3, neuron: cell}
    cond: {size: 1, neuron: shunted}
    tonic: {size: 1, neuron: cell, set: {i_e: 500 pA}}
    chain: {size: 4, neuron: cell}
    steps: {size: 5, neuron: cell, set: {i_e: = 300e-12 + i * 100e-12}}
    sine: {size: 1, neuron: cell}
    quiet: {size: 1000, neuron: cell}
    random: {size: 1000, neuron: {type: poisson_source, rate: 40 Hz}}
  projections:
    fast: {from: pulse, to: psp, receptor: fast, rule: {type: list, file: data/psp_fast.csv}}
    equal: {from: pulse, to: psp, receptor: equal, rule: {type: list, file: data/psp_equal.csv}, weight: -100 pA, delay: 1 ms}
    alpha: {from: pulse, to: psp, receptor: alpha, rule: {type: list, file: data/psp_alpha.csv}}
    ampa: {from: pulse, to: cond, receptor: ampa, rule: {type: one_to_one}, weight: 60 nS, delay: 1 ms}
    gaba: {from: pulse, to: cond, receptor: gaba, rule: {type: one_to_one}, weight: 30 nS, delay: 5 ms}
    slow: {from: pulse, to: cond, receptor: slow, rule: {type: one_to_one}, weight: 5 nS, delay: 20 ms}
    kick: {from: pulse, to: chain, receptor: jump, rule: {type: list, file: data/chain_kick.csv}}
    links: {from: chain, to: chain, receptor: jump, rule: {type: list, file: data/chain_links.csv}}
    # `quiet` never fires: these only test the rules
    dense: {from: quiet, to: quiet, receptor: fast, rule: {type: all_to_all, autapses: false}, weight: 1 pA}
    fan: {from: quiet, to: quiet, receptor: fast, rule: {type: fixed_outdegree, k: 500, multapses: false}, weight: 1 pA}
    total:
      from: quiet
      to: quiet
      receptor: fast
      rule: {type: fixed_total_number, n: 400000}
      weight: {normal: {mean: 10 pA, std: 10 pA}, min: 0}
      delay: {normal: {mean: 0.75 ms, std: 0.375 ms}, min: 0.05 ms}
  inputs:
    wave: {type: current, to: sine, amplitude: = 200e-12 * sin(2 * pi * 40 * t), start: 100 ms, stop: 300 ms}
  probes:
    fast: {population: psp, index: 0, variables: [v]}
    equal: {population: psp, index: 1, variables: [v]}
    alpha: {population: psp, index: 2, variables: [v, alpha]}
    cond: {population: cond, variables: [v, slow]}
    sine: {population: sine, variables: [v]}

output:
  series: {every: 0.1 ms}
  fields: none

measure:
  fast_early: {value: probes.fast.v, at: 11.7 ms}
  fast_peak: {max: probes.fast.v}
  equal_trough: {min: probes.equal.v}
  alpha_current: {max: probes.alpha.alpha}
  alpha_rising: {value: probes.alpha.v, at: 15 ms}
  cond_13ms: {value: probes.cond.v, at: 13 ms}
  cond_22ms: {value: probes.cond.v, at: 22 ms}
  cond_50ms: {value: probes.cond.v, at: 50 ms}
  slow_peak: {max: probes.cond.slow}
  sine_end: {value: probes.sine.v, at: 305 ms}

expect:
  - {result: fast_early, value: -64.942716 mV, within: 0.00001 mV, source: convolution of the current with the membrane's response}
  - {result: fast_peak, value: -64.850008 mV, within: 0.00001 mV, source: "the same, on the grid; the microcircuit's 0.15 mV"}
  - {result: equal_trough, value: -66.471518 mV, within: 0.00001 mV, source: e_l + w tau / (e c_m)}
  - {result: alpha_current, value: 100 pA, within: 0.001 %, source: the peak is the sum of the two weights}
  - {result: alpha_rising, value: -64.238338 mV, within: 0.00001 mV, source: convolution}
  - {result: cond_13ms, value: -47.13271 mV, within: 0.003 mV, source: ODE solution to 1e-11}
  - {result: cond_22ms, value: -65.61152 mV, within: 0.003 mV, source: ODE solution to 1e-11}
  - {result: cond_50ms, value: -50.06199 mV, within: 0.003 mV, source: ODE solution to 1e-11}
  - {result: slow_peak, value: 5 nS, within: 0.01 %, source: the peak is the weight}
  - {result: sine_end, value: -66.66677 mV, within: 0.0005 mV, source: convolution}
  - {result: populations.tonic.first_spike, value: 13.9 ms, within: 0.001 ms, source: "tau_m ln 4, rounded up to the grid"}
  - {result: populations.tonic.mean_isi, value: 15.9 ms, within: 0.001 ms, source: the same plus t_ref}
  - {result: populations.steps.spike_checksum, value: 1379626, within: 0, source: closed-form spike steps}
  - {result: populations.steps.rate_std, value: 36.4637 Hz, within: 0.001 Hz, source: "0, 16, 31, 42 and 51 spikes"}
  - {result: populations.chain.spike_checksum, value: 2640, within: 0, source: "steps 101, 102, 105 and 505; the second kick meets the last refractory step"}
  - {result: populations.chain.correlation, value: 0.497992, within: 0.00001, source: three pairs at 1 and three at -1/249}
  - {result: populations.random.rate, value: 40 Hz, within: 1.3 Hz, source: the given rate}
  - {result: projections.dense.count, value: 999000, within: 0, source: n (n - 1)}
  - {result: projections.fan.outdegree_std, value: 0, within: 1e-9, source: the rule}
  - {result: projections.fan.indegree_std, value: 15.81, within: 10 %, source: binomial; 22.3 with multapses}
  - {result: projections.total.outdegree_std, value: 19.99, within: 10 %, source: binomial}
  - {result: projections.total.weight_mean, value: 12.876 pA, within: 0.5 %, source: truncated normal}
  - {result: projections.total.weight_std, value: 7.935 pA, within: 1 %, source: truncated normal}
  - {result: projections.total.delay_mean, value: 0.7772 ms, within: 0.4 %, source: "truncated normal, rounded to the grid"}
