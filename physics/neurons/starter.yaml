# Excitation and inhibition in balance, with spike-timing-dependent plasticity between the excitatory cells.
# `lockstep describe neurons` lists every key and result.
title: A balanced network that learns
physics: neurons

time: {end: 1 s, step: 0.1 ms}

model:
  neuron_types:
    cell:
      type: lif                    # or adex, izhikevich, hodgkin_huxley, custom
      c_m: 200 pF
      tau_m: 20 ms
      e_l: -60 mV
      v_th: -50 mV
      v_reset: -60 mV
      t_ref: 5 ms
      receptors:
        ampa: {type: conductance_exp, tau: 5 ms, e_rev: 0 mV}
        gaba: {type: conductance_exp, tau: 10 ms, e_rev: -80 mV}
  populations:
    exc: {size: 800, neuron: cell, initial: {v: {uniform: [-60 mV, -50 mV]}}}
    inh: {size: 200, neuron: cell, initial: {v: {uniform: [-60 mV, -50 mV]}}}
  projections:
    recurrent:
      from: exc
      to: exc
      receptor: ampa
      rule: {type: fixed_indegree, k: 80, autapses: false}
      weight: 0.5 nS
      delay: {uniform: [1 ms, 3 ms]}
      stdp: {tau_plus: 20 ms, tau_minus: 20 ms, a_plus: 0.02 nS, a_minus: 0.022 nS, w_max: 1 nS}
    excitation: {from: exc, to: inh, receptor: ampa, rule: {type: bernoulli, p: 0.1}, weight: 0.5 nS, delay: 1 ms}
    inhibition: {from: inh, to: [exc, inh], receptor: gaba, rule: {type: bernoulli, p: 0.1}, weight: 6 nS, delay: 1 ms}
  inputs:
    thalamus: {type: poisson, to: [exc, inh], receptor: ampa, count: 100, rate: 10 Hz, weight: 1 nS}
  probes:
    first: {population: exc, index: 0, variables: [v, ampa, gaba]}
  analysis: {from: 200 ms}         # rates and intervals leave out the start
