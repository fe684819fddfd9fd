# One cell of each non-linear model under constant current, at the usual network step.
title: AdEx, Izhikevich, Hodgkin-Huxley and user-written neurons against a tight ODE solver
physics: neurons
cost: quick
precision: double

time: {end: 500 ms, step: 0.1 ms}

model:
  neuron_types:
    adex: {type: adex, c_m: 200 pF, g_l: 12 nS, e_l: -70 mV, v_t: -50 mV, delta_t: 2 mV, v_peak: 0 mV,
           v_reset: -58 mV, a: 2 nS, b: 60 pA, tau_w: 300 ms, i_e: 500 pA}
    regular: {type: izhikevich, a: 0.02, b: 0.2, c: -65 mV, d: 8, i_e: 10 pA, method: rk4}
    # 10^-4 cm^2 of squid axon at 6.3 degrees C, under 10 uA/cm^2
    squid: {type: hodgkin_huxley, kinetics: squid, c_m: 100 pF, g_l: 30 nS, e_l: -54.387 mV,
            g_na: 12 uS, e_na: 50 mV, g_k: 3.6 uS, e_k: -77 mV, v_spike: 0 mV, i_e: 1 nA}
    traub: {type: hodgkin_huxley, kinetics: traub, v_t: -63 mV, c_m: 200 pF, g_l: 10 nS, e_l: -60 mV,
            g_na: 20 uS, e_na: 50 mV, g_k: 6 uS, e_k: -90 mV, v_spike: -20 mV, i_e: 200 pA}
    moving_threshold:
      type: custom
      constants: {c_m: 200 pF, g_l: 10 nS, e_l: -70 mV, rest: -50 mV, tau: 80 ms, rise: 4 mV}
      state: {v: -70 mV, theta: -50 mV}
      equations:
        v: = (g_l * (e_l - v) + i_in) / c_m
        theta: = (rest - theta) / tau
      spike: = v >= theta
      reset: {v: = e_l, theta: = theta + rise}
      t_ref: 3 ms
      hold: [v]
      i_e: 400 pA
    wang_buzsaki:
      type: custom
      constants: {mv: 1 mV, phi: 5 kHz, c_m: 100 pF, g_l: 10 nS, g_na: 3.5 uS, g_k: 0.9 uS, e_l: -65 mV, e_na: 55 mV, e_k: -90 mV}
      state: {v: -65 mV, h: 0.8, n: 0.08}
      define:
        u: = v / mv
        alpha_m: = 1 / exprel(-(u + 35) / 10)
        m: = alpha_m / (alpha_m + 4 * exp(-(u + 60) / 18))
      equations:
        v: = (g_l * (e_l - v) + g_na * m^3 * h * (e_na - v) + g_k * n^4 * (e_k - v) + i_in) / c_m
        h: = phi * (0.07 * exp(-(u + 58) / 20) * (1 - h) - h / (1 + exp(-(u + 28) / 10)))
        n: = phi * (0.1 / exprel(-(u + 34) / 10) * (1 - n) - 0.125 * exp(-(u + 44) / 80) * n)
      spike: = v >= -20 * mv        # no reset, so a spike is the change from false to true
      substeps: 4
      i_e: 100 pA
  populations:
    adapting: {size: 1, neuron: adex}
    bursting: {size: 1, neuron: adex, set: {g_l: 10 nS, e_l: -58 mV, v_reset: -46 mV, b: 100 pA, tau_w: 120 ms, i_e: 210 pA}}
    regular: {size: 1, neuron: regular}
    squid: {size: 1, neuron: squid, initial: {v: -65 mV}}
    squid_singular: {size: 1, neuron: squid, initial: {v: -40 mV}}      # alpha_m is 0/0 here
    traub: {size: 1, neuron: traub}
    moving_threshold: {size: 1, neuron: moving_threshold}
    wang_buzsaki: {size: 1, neuron: wang_buzsaki}
  probes:
    adapting: {population: adapting, variables: [v, w]}

output:
  series: {every: 0.1 ms}
  fields: none

measure:
  adapting_v: {value: probes.adapting.v, at: 12 ms}
  adapting_w: {value: probes.adapting.w, at: 500 ms}

# The values are from DOP853 at 1e-10, with spikes located as roots. A spike on the grid is up to a step late, and a
# reset passes that on.
expect:
  - {result: populations.adapting.first_spike, value: 14.904 ms, within: 0.15 ms, source: ODE solution}
  - {result: populations.adapting.last_spike, value: 431.516 ms, within: 1.2 ms, source: ODE solution}
  - {result: populations.adapting.spike_count, value: 10, within: 0, source: ODE solution}
  - {result: populations.bursting.first_spike, value: 16.158 ms, within: 0.15 ms, source: ODE solution}
  - {result: populations.bursting.last_spike, value: 438.38 ms, within: 1.2 ms, source: ODE solution}
  - {result: populations.bursting.spike_count, value: 9, within: 0, source: ODE solution}
  - {result: populations.regular.first_spike, value: 3.127 ms, within: 0.15 ms, source: ODE solution}
  - {result: populations.regular.last_spike, value: 474.369 ms, within: 1.8 ms, source: ODE solution}
  - {result: populations.regular.spike_count, value: 12, within: 0, source: ODE solution}
  - {result: populations.squid.first_spike, value: 1.901 ms, within: 0.15 ms, source: ODE solution}
  - {result: populations.squid.mean_isi, value: 14.645 ms, within: 0.15 %, source: ODE solution}
  - {result: populations.squid_singular.first_spike, value: 12.64 ms, within: 0.15 ms, source: ODE solution}
  - {result: populations.squid_singular.last_spike, value: 495.576 ms, within: 0.8 ms, source: ODE solution}
  - {result: populations.squid_singular.spike_count, value: 34, within: 0, source: ODE solution}
  - {result: populations.traub.first_spike, value: 4.005 ms, within: 0.15 ms, source: ODE solution}
  - {result: populations.traub.last_spike, value: 482.699 ms, within: 1 ms, source: ODE solution}
  - {result: populations.traub.spike_count, value: 23, within: 0, source: ODE solution}
  - {result: populations.moving_threshold.first_spike, value: 13.863 ms, within: 0.15 ms, source: ODE solution}
  - {result: populations.moving_threshold.last_spike, value: 483.312 ms, within: 1.2 ms, source: ODE solution}
  - {result: populations.moving_threshold.spike_count, value: 18, within: 0, source: ODE solution}
  - {result: populations.wang_buzsaki.first_spike, value: 12.63 ms, within: 0.15 ms, source: ODE solution}
  - {result: populations.wang_buzsaki.last_spike, value: 498.381 ms, within: 0.5 ms, source: ODE solution}
  - {result: populations.wang_buzsaki.spike_count, value: 30, within: 0, source: ODE solution}
  - {result: adapting_v, value: -48.26795 mV, within: 0.0005 mV, source: ODE solution}
  - {result: adapting_w, value: 249.64 pA, within: 0.5 %, source: ODE solution}
