# An elliptic shoal on a slope turned by 20 degrees focuses regular waves (kh = 1.9) to 2.2 times their height.
title: Berkhoff's elliptic shoal
physics: waves
cost: slow

parameters:
  c: 0.9396926          # cos 20 deg
  s: 0.3420201          # sin 20 deg

time: {end: 40 s, step: auto}

model:
  grid: {x: [-14 m, 15 m], y: [-10 m, 10 m], spacing: 5 cm}
  bathymetry:
    depth: "= max(0.07, min(0.45, 0.45 - 0.02 * (5.84 + c * x - s * y))) - max(0, 0.5 * sqrt(max(0, 1 - ((c * x - s * y) / 3.75)^2 - ((s * x + c * y) / 5)^2)) - 0.3)"
  boundaries:
    west: {type: sponge, width: 2.5 m}
    east: {type: sponge, width: 2.5 m}
  wavemakers:
    paddle: {type: regular, x: -10.5 m, height: 46.4 mm, period: 1 s}
  statistics: {from: 36 s}
  transects:
    section1: {from: [1 m, -5 m], to: [1 m, 5 m]}
    section2: {from: [3 m, -5 m], to: [3 m, 5 m]}
    section3: {from: [5 m, -5 m], to: [5 m, 5 m]}
    section4: {from: [7 m, -5 m], to: [7 m, 5 m]}
    section5: {from: [9 m, -5 m], to: [9 m, 5 m]}
    section6: {from: [0, -2 m], to: [11 m, -2 m]}
    section7: {from: [0, 0], to: [11 m, 0]}
    section8: {from: [0, 2 m], to: [11 m, 2 m]}

measure:
  focus: {max: transects.section3.wave_height}

expect:
  - {result: focus, value: 101.6 mm, within: 12 %, source: "Berkhoff, Booy and Radder (1982), Coastal Eng. 6"}
