# Potential-well distortion below the microwave threshold, from a broadband resonator and two walls.
# The reference has the arcs' wall as an impedance from IW2D, which agrees with the built-in one. Damping is shortened to save turns.
title: Haissinski bunch lengthening
physics: beams
cost: quick
seed: 1
time: {steps: 3000}
model:
  ring:
    energy: 3 GeV
    circumference: 518.4 m
    harmonic_number: 864
    momentum_compaction: 1.63e-4
    energy_loss: 870 keV
    tune: [49.11, 14.165]
    beta: [7 m, 11 m]
  radiation:
    damping_time: [0.8 ms, 0.8 ms, 0.6 ms]
    emittance: [250 pm, 2.5 pm]
    energy_spread: 8.5e-4
  rf:
    main: {type: ideal, voltage: 3 MV}
  wakes:
    broadband: {type: resonator, component: longitudinal, frequency: 30 GHz, shunt_impedance: 3 kohm, quality_factor: 1}
    undulators: {type: resistive_wall, length: 60 m, radius: 4 mm, conductivity: 3.5e7 S/m}
    arcs: {type: resistive_wall, length: 450 m, radius: 10 mm, conductivity: = 1 / 1.7e-8}
  slices: {count: 192, width: 160 ps}
  beam:
    current: 0.8 mA
    particles_per_bunch: 40000
  analysis: {from: 1500 steps}
output:
  series: {every: 5 steps}
expect:
  - {result: bunch_length, value: 10.431 ps, within: 1 %, source: "Haissinski (1973) equation, solved in the frequency domain; 8.234 ps at zero current"}
  - {result: mean_tau, value: -2.723 ps, within: 2 %, source: the same solution}
  - {result: energy_spread, value: 8.5e-4, within: 1 %, source: unchanged below the microwave threshold}
