# A readout pulse from an oscilloscope file lifts the bias for 3 ns. A microwave packet arrives in the middle of it.
title: Efficiency and dark counts of a threshold detector
physics: josephson
cost: quick
seed: 1
time: {end: 5 ns}
model:
  junction: {critical_current: 1 uA, resistance: 500 ohm, capacitance: 0.5 pF, temperature: 0.3 K}
  bias: {current: 0.74 uA}
  signals:
    readout: {type: table, file: data/readout_pulse.csv, column: current, delay: 1 ns}
    packet: {type: photon, frequency: 8 GHz, at: 3 ns, width: 0.2 ns, count: 3, impedance: 500 ohm}
  trajectories: 16384
  experiment: {type: detection, signal: packet}
  scan:
    signals.packet.count: [3, 15]
expect:
  - {result: points.0.dark_probability, value: 0.00697, within: 0.0028, source: "Time-dependent Kramers equation, solved on a spectral grid"}
  - {result: points.0.probability, value: 0.01679, within: 0.0042, source: "The same, averaged over the packet's phase"}
  - {result: points.1.probability, value: 0.1421, within: 0.012, source: "The same"}
  - {result: points.1.efficiency, value: 0.1361, within: 0.012, source: "The same"}
  - {result: points.1.auc, value: 0.5675, within: 0.007, source: "The same"}
  - {result: points.1.probability.error, min: 0.0013, max: 0.0043, source: "Binomial: sqrt(P (1 - P) / 16384) = 0.0027"}
