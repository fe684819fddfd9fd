# Point bunches from a fill table. z: the main cavity is detuned the wrong way, and a filter takes part of the growth away.
# x: a saturated damper removes (2/pi) beta max_kick of amplitude each turn, so the decay is a straight line.
title: Robinson instability and saturated feedback
physics: beams
cost: quick
time: {steps: 6000}
model:
  ring:
    energy: 3 GeV
    circumference: 528 m
    harmonic_number: 176
    momentum_compaction: 3.06e-4
    energy_loss: 363.8 keV
    tune: [42.2371, 16.28]
    beta: [9 m, 2 m]
  rf:
    main: {type: driven, voltage: 1.397 MV, shunt_impedance: 1.28 Mohm, quality_factor: 3688, detuning: 8 kHz}
  feedback:
    longitudinal: {type: fir, plane: z, delay: 1, taps: [-1.0e+5 1/s, 0, 1.0e+5 1/s]}
    horizontal: {type: damper, plane: x, damping_time: 40 us, max_kick: 0.1 urad}
  beam:
    current: 400 mA
    fill: {type: table, file: data/fill_44.csv}
    particles_per_bunch: 1
    emittance: [330 pm, 8 pm]
    energy_spread: 7.69e-4
    offset:
      x: {amplitude: 2 mm}
      z: {amplitude: 10 ps}
  analysis: {from: 1000 steps}
output:
  series: {every: 10 steps}
measure:
  amplitude_left: {value: beam.amplitude_x, at: 4 ms}
expect:
  - {result: modes.z.growth_rate, value: 110.2 1/s, within: 2 %, source: "exact eigenvalue of the linearised map with cavity, generator and filter"}
  - {result: modes.z.tune, value: 0.0022622, within: 0.3 %, source: the same eigenvalue; 0.001963 without beam loading}
  - {result: modes.z.dominant, value: 0, within: 0.5, source: Robinson's mode moves all bunches together}
  - {result: amplitude_left, value: 0.6987 mm, within: 1 %, source: "exact, 2 mm - (2/pi) * 9 m * 0.1 urad * 2271.2 turns"}
