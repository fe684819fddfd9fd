# Still water over a rough beach with an island, off the datum, with dispersion on, in single precision.
title: Lake at rest over a rough shore
physics: waves
cost: quick
precision: single

time: {end: 5 s, step: auto}

model:
  grid: {x: [0, 5.46 m], y: [0, 3.36 m], spacing: 42 mm}
  bathymetry:
    elevation: = -0.13 + 0.03 * x + 0.12 * exp(-((x - 3)^2 + (y - 1.7)^2) / 0.3^2) + 0.01 * sin(9 * x) * cos(7 * y)
  water_level: 13 mm
  statistics: {flood_depth: 0.1 mm}
  gauges:
    shore: {at: [4.521 m, 1.696 m]}

measure:
  ripple: {range: gauges.shore.eta}

expect:
  - {result: max_speed, max: 1.0e-5 m/s, source: exact}
  - {result: ripple, max: 1.0e-7 m, source: exact}
  - {result: inundated_area, value: 0, within: 1.0e-9 m^2, source: exact}
