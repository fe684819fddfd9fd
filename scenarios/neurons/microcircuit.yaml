# The headline benchmark: all neurons under 1 mm^2 of cortex. Potjans and Diesmann (2014), Cereb. Cortex 24, 785, with
# Poisson drive and the start values of NEST's reference model. Each n is ln(1 - p) / ln(1 - 1 / (N_from N_to)) for
# the paper's p. 87.8085 pA gives a peak of 0.15 mV. The layers' depths are only for the picture.
# For the timing without recording, add `--set model.record_spikes=none`.
title: Cortical microcircuit
physics: neurons
cost: gpu
seed: 1
precision: single

parameters:
  scale: 1    # of the populations; each neuron keeps its number of synapses

time: {end: 10.5 s, step: 0.1 ms}

model:
  neuron_types:
    cell: {type: lif, c_m: 250 pF, tau_m: 10 ms, e_l: -65 mV, v_th: -50 mV, v_reset: -65 mV, t_ref: 2 ms, receptors: {syn: {type: current_exp, tau: 0.5 ms}}}
  populations:
    l23e: {size: = round(20683 * scale), neuron: cell, initial: {v: {normal: {mean: -68.28 mV, std: 5.36 mV}}}, positions: {box: [[0, 0, -0.6 mm], [1 mm, 1 mm, -0.1 mm]]}}
    l23i: {size: = round(5834 * scale), neuron: cell, initial: {v: {normal: {mean: -63.16 mV, std: 4.57 mV}}}, positions: {box: [[0, 0, -0.6 mm], [1 mm, 1 mm, -0.1 mm]]}}
    l4e: {size: = round(21915 * scale), neuron: cell, initial: {v: {normal: {mean: -63.33 mV, std: 4.74 mV}}}, positions: {box: [[0, 0, -0.9 mm], [1 mm, 1 mm, -0.6 mm]]}}
    l4i: {size: = round(5479 * scale), neuron: cell, initial: {v: {normal: {mean: -63.45 mV, std: 4.94 mV}}}, positions: {box: [[0, 0, -0.9 mm], [1 mm, 1 mm, -0.6 mm]]}}
    l5e: {size: = round(4850 * scale), neuron: cell, initial: {v: {normal: {mean: -63.11 mV, std: 4.94 mV}}}, positions: {box: [[0, 0, -1.2 mm], [1 mm, 1 mm, -0.9 mm]]}}
    l5i: {size: = round(1065 * scale), neuron: cell, initial: {v: {normal: {mean: -61.66 mV, std: 4.55 mV}}}, positions: {box: [[0, 0, -1.2 mm], [1 mm, 1 mm, -0.9 mm]]}}
    l6e: {size: = round(14395 * scale), neuron: cell, initial: {v: {normal: {mean: -66.72 mV, std: 5.46 mV}}}, positions: {box: [[0, 0, -1.6 mm], [1 mm, 1 mm, -1.2 mm]]}}
    l6i: {size: = round(2948 * scale), neuron: cell, initial: {v: {normal: {mean: -61.43 mV, std: 4.48 mV}}}, positions: {box: [[0, 0, -1.6 mm], [1 mm, 1 mm, -1.2 mm]]}}
  projections:
    l23e_l23e: {from: l23e, to: l23e, rule: {type: fixed_total_number, n: = round(45499806 * scale)}, weight: &excitatory {normal: {mean: 87.8085 pA, std: 8.78085 pA}, min: 0}, delay: &slow {normal: {mean: 1.5 ms, std: 0.75 ms}, min: 0.05 ms}}
    l23e_l23i: {from: l23e, to: l23i, rule: {type: fixed_total_number, n: = round(17443694 * scale)}, weight: *excitatory, delay: *slow}
    l23e_l4e: {from: l23e, to: l4e, rule: {type: fixed_total_number, n: = round(3503670 * scale)}, weight: *excitatory, delay: *slow}
    l23e_l4i: {from: l23e, to: l4i, rule: {type: fixed_total_number, n: = round(8114254 * scale)}, weight: *excitatory, delay: *slow}
    l23e_l5e: {from: l23e, to: l5e, rule: {type: fixed_total_number, n: = round(10613575 * scale)}, weight: *excitatory, delay: *slow}
    l23e_l5i: {from: l23e, to: l5i, rule: {type: fixed_total_number, n: = round(1241436 * scale)}, weight: *excitatory, delay: *slow}
    l23e_l6e: {from: l23e, to: l6e, rule: {type: fixed_total_number, n: = round(4681225 * scale)}, weight: *excitatory, delay: *slow}
    l23e_l6i: {from: l23e, to: l6i, rule: {type: fixed_total_number, n: = round(2260836 * scale)}, weight: *excitatory, delay: *slow}
    l23i_l23e: {from: l23i, to: l23e, rule: {type: fixed_total_number, n: = round(22323577 * scale)}, weight: &inhibitory {normal: {mean: -351.234 pA, std: 35.1234 pA}, max: 0}, delay: &fast {normal: {mean: 0.75 ms, std: 0.375 ms}, min: 0.05 ms}}
    l23i_l23i: {from: l23i, to: l23i, rule: {type: fixed_total_number, n: = round(5018763 * scale)}, weight: *inhibitory, delay: *fast}
    l23i_l4e: {from: l23i, to: l4e, rule: {type: fixed_total_number, n: = round(756562 * scale)}, weight: *inhibitory, delay: *fast}
    l23i_l4i: {from: l23i, to: l4i, rule: {type: fixed_total_number, n: = round(92832 * scale)}, weight: *inhibitory, delay: *fast}
    l23i_l5e: {from: l23i, to: l5e, rule: {type: fixed_total_number, n: = round(1817058 * scale)}, weight: *inhibitory, delay: *fast}
    l23i_l5i: {from: l23i, to: l5i, rule: {type: fixed_total_number, n: = round(169424 * scale)}, weight: *inhibitory, delay: *fast}
    l23i_l6e: {from: l23i, to: l6e, rule: {type: fixed_total_number, n: = round(556108 * scale)}, weight: *inhibitory, delay: *fast}
    l23i_l6i: {from: l23i, to: l6i, rule: {type: fixed_total_number, n: = round(17207 * scale)}, weight: *inhibitory, delay: *fast}
    l4e_l23e: {from: l4e, to: l23e, rule: {type: fixed_total_number, n: = round(20253647 * scale)}, weight: {normal: {mean: 175.617 pA, std: 17.5617 pA}, min: 0}, delay: *slow}
    l4e_l23i: {from: l4e, to: l23i, rule: {type: fixed_total_number, n: = round(4105338 * scale)}, weight: *excitatory, delay: *slow}
    l4e_l4e: {from: l4e, to: l4e, rule: {type: fixed_total_number, n: = round(24482849 * scale)}, weight: *excitatory, delay: *slow}
    l4e_l4i: {from: l4e, to: l4i, rule: {type: fixed_total_number, n: = round(9933538 * scale)}, weight: *excitatory, delay: *slow}
    l4e_l5e: {from: l4e, to: l5e, rule: {type: fixed_total_number, n: = round(5507804 * scale)}, weight: *excitatory, delay: *slow}
    l4e_l5i: {from: l4e, to: l5i, rule: {type: fixed_total_number, n: = round(607667 * scale)}, weight: *excitatory, delay: *slow}
    l4e_l6e: {from: l4e, to: l6e, rule: {type: fixed_total_number, n: = round(6727570 * scale)}, weight: *excitatory, delay: *slow}
    l4e_l6i: {from: l4e, to: l6i, rule: {type: fixed_total_number, n: = round(220033 * scale)}, weight: *excitatory, delay: *slow}
    l4i_l23e: {from: l4i, to: l23e, rule: {type: fixed_total_number, n: = round(9670918 * scale)}, weight: *inhibitory, delay: *fast}
    l4i_l23i: {from: l4i, to: l23i, rule: {type: fixed_total_number, n: = round(1690074 * scale)}, weight: *inhibitory, delay: *fast}
    l4i_l4e: {from: l4i, to: l4e, rule: {type: fixed_total_number, n: = round(17413576 * scale)}, weight: *inhibitory, delay: *fast}
    l4i_l4i: {from: l4i, to: l4i, rule: {type: fixed_total_number, n: = round(5223272 * scale)}, weight: *inhibitory, delay: *fast}
    l4i_l5e: {from: l4i, to: l5e, rule: {type: fixed_total_number, n: = round(151900 * scale)}, weight: *inhibitory, delay: *fast}
    l4i_l5i: {from: l4i, to: l5i, rule: {type: fixed_total_number, n: = round(12851 * scale)}, weight: *inhibitory, delay: *fast}
    l4i_l6e: {from: l4i, to: l6e, rule: {type: fixed_total_number, n: = round(1320234 * scale)}, weight: *inhibitory, delay: *fast}
    l4i_l6i: {from: l4i, to: l6i, rule: {type: fixed_total_number, n: = round(8078 * scale)}, weight: *inhibitory, delay: *fast}
    l5e_l23e: {from: l5e, to: l23e, rule: {type: fixed_total_number, n: = round(3293578 * scale)}, weight: *excitatory, delay: *slow}
    l5e_l23i: {from: l5e, to: l23i, rule: {type: fixed_total_number, n: = round(2221213 * scale)}, weight: *excitatory, delay: *slow}
    l5e_l4e: {from: l5e, to: l4e, rule: {type: fixed_total_number, n: = round(714524 * scale)}, weight: *excitatory, delay: *slow}
    l5e_l4i: {from: l5e, to: l4i, rule: {type: fixed_total_number, n: = round(87836 * scale)}, weight: *excitatory, delay: *slow}
    l5e_l5e: {from: l5e, to: l5e, rule: {type: fixed_total_number, n: = round(2040738 * scale)}, weight: *excitatory, delay: *slow}
    l5e_l5i: {from: l5e, to: l5i, rule: {type: fixed_total_number, n: = round(319602 * scale)}, weight: *excitatory, delay: *slow}
    l5e_l6e: {from: l5e, to: l6e, rule: {type: fixed_total_number, n: = round(4112225 * scale)}, weight: *excitatory, delay: *slow}
    l5e_l6i: {from: l5e, to: l6i, rule: {type: fixed_total_number, n: = round(401638 * scale)}, weight: *excitatory, delay: *slow}
    l5i_l4e: {from: l5i, to: l4e, rule: {type: fixed_total_number, n: = round(7003 * scale)}, weight: *inhibitory, delay: *fast}
    l5i_l5e: {from: l5i, to: l5e, rule: {type: fixed_total_number, n: = round(2407889 * scale)}, weight: *inhibitory, delay: *fast}
    l5i_l5i: {from: l5i, to: l5i, rule: {type: fixed_total_number, n: = round(430444 * scale)}, weight: *inhibitory, delay: *fast}
    l5i_l6e: {from: l5i, to: l6e, rule: {type: fixed_total_number, n: = round(305029 * scale)}, weight: *inhibitory, delay: *fast}
    l5i_l6i: {from: l5i, to: l6i, rule: {type: fixed_total_number, n: = round(25218 * scale)}, weight: *inhibitory, delay: *fast}
    l6e_l23e: {from: l6e, to: l23e, rule: {type: fixed_total_number, n: = round(2271404 * scale)}, weight: *excitatory, delay: *slow}
    l6e_l23i: {from: l6e, to: l23i, rule: {type: fixed_total_number, n: = round(353461 * scale)}, weight: *excitatory, delay: *slow}
    l6e_l4e: {from: l6e, to: l4e, rule: {type: fixed_total_number, n: = round(14624432 * scale)}, weight: *excitatory, delay: *slow}
    l6e_l4i: {from: l6e, to: l4i, rule: {type: fixed_total_number, n: = round(8810905 * scale)}, weight: *excitatory, delay: *slow}
    l6e_l5e: {from: l6e, to: l5e, rule: {type: fixed_total_number, n: = round(1438969 * scale)}, weight: *excitatory, delay: *slow}
    l6e_l5i: {from: l6e, to: l5i, rule: {type: fixed_total_number, n: = round(132414 * scale)}, weight: *excitatory, delay: *slow}
    l6e_l6e: {from: l6e, to: l6e, rule: {type: fixed_total_number, n: = round(8372649 * scale)}, weight: *excitatory, delay: *slow}
    l6e_l6i: {from: l6e, to: l6i, rule: {type: fixed_total_number, n: = round(2888426 * scale)}, weight: *excitatory, delay: *slow}
    l6i_l6e: {from: l6i, to: l6e, rule: {type: fixed_total_number, n: = round(10827677 * scale)}, weight: *inhibitory, delay: *fast}
    l6i_l6i: {from: l6i, to: l6i, rule: {type: fixed_total_number, n: = round(1354320 * scale)}, weight: *inhibitory, delay: *fast}
  inputs:
    l23e: {type: poisson, to: l23e, count: 1600, rate: 8 Hz, weight: 87.8085 pA}
    l23i: {type: poisson, to: l23i, count: 1500, rate: 8 Hz, weight: 87.8085 pA}
    l4e: {type: poisson, to: l4e, count: 2100, rate: 8 Hz, weight: 87.8085 pA}
    l4i: {type: poisson, to: l4i, count: 1900, rate: 8 Hz, weight: 87.8085 pA}
    l5e: {type: poisson, to: l5e, count: 2000, rate: 8 Hz, weight: 87.8085 pA}
    l5i: {type: poisson, to: l5i, count: 1900, rate: 8 Hz, weight: 87.8085 pA}
    l6e: {type: poisson, to: l6e, count: 2900, rate: 8 Hz, weight: 87.8085 pA}
    l6i: {type: poisson, to: l6i, count: 2100, rate: 8 Hz, weight: 87.8085 pA}
  analysis: {from: 500 ms}

output:
  fields: none

expect:
  - {result: neuron_count, value: 77169, within: 0, source: "Potjans and Diesmann (2014)"}
  - {result: synapse_count, value: 298880970, within: 0, source: sum of the rules}
  - {result: populations.l23e.rate, value: 0.903 Hz, within: 10 %, source: "NEST 3.5, example Potjans_2014, full_mean_rates (one run)"}
  - {result: populations.l23i.rate, value: 2.965 Hz, within: 4 %, source: "NEST 3.5, example Potjans_2014, full_mean_rates (one run)"}
  - {result: populations.l4e.rate, value: 4.414 Hz, within: 3 %, source: "NEST 3.5, example Potjans_2014, full_mean_rates (one run)"}
  - {result: populations.l4i.rate, value: 5.876 Hz, within: 3 %, source: "NEST 3.5, example Potjans_2014, full_mean_rates (one run)"}
  - {result: populations.l5e.rate, value: 7.569 Hz, within: 12 %, source: "NEST 3.5, example Potjans_2014, full_mean_rates (one run)"}
  - {result: populations.l5i.rate, value: 8.633 Hz, within: 3 %, source: "NEST 3.5, example Potjans_2014, full_mean_rates (one run)"}
  - {result: populations.l6e.rate, value: 1.105 Hz, within: 8 %, source: "NEST 3.5, example Potjans_2014, full_mean_rates (one run)"}
  - {result: populations.l6i.rate, value: 7.829 Hz, within: 3 %, source: "NEST 3.5, example Potjans_2014, full_mean_rates (one run)"}
