# Regular waves shoal, plunge and set the water up on a 1:34.26 beach whose toe is at x = 0 (test 031041).
title: Shoaling, breaking and set-up on a plane beach
physics: waves
cost: quick

time: {end: 70 s, step: auto}

model:
  grid: {x: [-16 m, 14 m], spacing: 25 mm}
  bathymetry:
    depth: "= min(0.36, 0.36 - x / 34.26)"
  boundaries:
    west: {type: sponge, width: 8 m}
  wavemakers:
    paddle: {type: regular, x: -6 m, height: 38 mm, period: 3.33 s}
  statistics: {from: 50 s}
  transects:
    beach: {from: [0, 0], to: [11 m, 0]}

measure:
  breaker_height: {max: transects.beach.wave_height}
  inner_height: {value: transects.beach.wave_height, at: 10.54 m}

expect:
  - {result: breaker_height, value: 94 mm, within: 10 %, source: Hansen and Svendsen (1979)}
  - {result: inner_height, value: 36.5 mm, within: 15 %, source: Hansen and Svendsen (1979)}
