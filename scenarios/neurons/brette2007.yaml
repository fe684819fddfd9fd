# The three benchmark networks of Brette et al. (2007), J. Comput. Neurosci. 23, 349, side by side and unconnected:
# 4000 neurons each, 2 % connectivity. COBA has a 200 pA drive in place of the start-up stimulus, so it never dies out.
title: CUBA, COBA and COBAHH
physics: neurons
cost: slow
seed: 1

time: {end: 1 s, step: 0.1 ms}

model:
  neuron_types:
    cuba:
      {type: lif, c_m: 200 pF, tau_m: 20 ms, e_l: -49 mV, v_th: -50 mV, v_reset: -60 mV, t_ref: 5 ms,
       receptors: {exc: {type: current_exp, tau: 5 ms}, inh: {type: current_exp, tau: 10 ms}}}
    coba:
      {type: lif, c_m: 200 pF, g_l: 10 nS, e_l: -60 mV, v_th: -50 mV, v_reset: -60 mV, t_ref: 5 ms, i_e: 200 pA,
       receptors: {exc: {type: conductance_exp, tau: 5 ms, e_rev: 0 mV}, inh: {type: conductance_exp, tau: 10 ms, e_rev: -80 mV}}}
    cobahh:
      {type: hodgkin_huxley, kinetics: traub, v_t: -63 mV, c_m: 200 pF, g_l: 10 nS, e_l: -60 mV,
       g_na: 20 uS, e_na: 50 mV, g_k: 6 uS, e_k: -90 mV, v_spike: -20 mV,
       receptors: {exc: {type: conductance_exp, tau: 5 ms, e_rev: 0 mV}, inh: {type: conductance_exp, tau: 10 ms, e_rev: -80 mV}}}
  populations:
    cuba_e: {size: 3200, neuron: cuba, initial: {v: {uniform: [-60 mV, -50 mV]}}}
    cuba_i: {size: 800, neuron: cuba, initial: {v: {uniform: [-60 mV, -50 mV]}}}
    coba_e: {size: 3200, neuron: coba, initial: {v: {uniform: [-60 mV, -50 mV]}}}
    coba_i: {size: 800, neuron: coba, initial: {v: {uniform: [-60 mV, -50 mV]}}}
    cobahh_e:
      size: 3200
      neuron: cobahh
      initial:
        v: {normal: {mean: -65 mV, std: 5 mV}}
        exc: {normal: {mean: 40 nS, std: 15 nS}, min: 0}
        inh: {normal: {mean: 200 nS, std: 120 nS}, min: 0}
    cobahh_i:
      size: 800
      neuron: cobahh
      initial:
        v: {normal: {mean: -65 mV, std: 5 mV}}
        exc: {normal: {mean: 40 nS, std: 15 nS}, min: 0}
        inh: {normal: {mean: 200 nS, std: 120 nS}, min: 0}
  projections:
    cuba_e: {from: cuba_e, to: [cuba_e, cuba_i], receptor: exc, rule: {type: bernoulli, p: 0.02}, weight: 16.2 pA, delay: 0.1 ms}
    cuba_i: {from: cuba_i, to: [cuba_e, cuba_i], receptor: inh, rule: {type: bernoulli, p: 0.02}, weight: -90 pA, delay: 0.1 ms}
    coba_e: {from: coba_e, to: [coba_e, coba_i], receptor: exc, rule: {type: bernoulli, p: 0.02}, weight: 6 nS, delay: 0.1 ms}
    coba_i: {from: coba_i, to: [coba_e, coba_i], receptor: inh, rule: {type: bernoulli, p: 0.02}, weight: 67 nS, delay: 0.1 ms}
    cobahh_e: {from: cobahh_e, to: [cobahh_e, cobahh_i], receptor: exc, rule: {type: bernoulli, p: 0.02}, weight: 6 nS, delay: 0.1 ms}
    cobahh_i: {from: cobahh_i, to: [cobahh_e, cobahh_i], receptor: inh, rule: {type: bernoulli, p: 0.02}, weight: 67 nS, delay: 0.1 ms}
  analysis: {from: 200 ms}

# Rates differ much from one wiring to the next, hence the wide margins. CUBA and COBA are means of two realisations.
# COBAHH is the mean of eight in NEST, whose solver adapts its step, and eight in Brian2 at 0.01 ms; they agree.
# Brian2's usual exponential Euler at 0.1 ms is not converged, and gives 38 Hz and 1.88.
expect:
  - {result: projections.cuba_e.count, value: 256000, within: 1 %, source: 0.02 x 3200 x 4000}
  - {result: projections.cuba_e.indegree_std, value: 7.92, within: 5 %, source: binomial}
  - {result: populations.cuba_e.rate, value: 5.5 Hz, within: 1 Hz, source: Brian2 2.5.1}
  - {result: populations.cuba_e.cv_isi, value: 0.49, within: 0.06, source: Brian2 2.5.1}
  - {result: populations.coba_e.rate, value: 19.8 Hz, within: 5.5 Hz, source: Brian2 2.5.1}
  - {result: populations.coba_e.cv_isi, value: 1.47, within: 0.2, source: Brian2 2.5.1}
  - {result: populations.cobahh_e.rate, value: 43.3 Hz, within: 11 Hz, source: NEST 3.10 and Brian2 2.9}
  - {result: populations.cobahh_e.cv_isi, value: 2.05, within: 0.25, source: NEST 3.10 and Brian2 2.9}
