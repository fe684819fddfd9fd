# Molecules spread from one point in water.
# `lockstep describe walk` lists every key and result.
title: Diffusion from a point
physics: walk
time: {end: 1 s}
model:
  particles: 10000          # the error falls with the root of this
  diffusivity: 2e-9 m^2/s
output:
  series: {every: 0.1 s}    # or a count, such as 10 steps
expect:
  - {curve: mean_square, points: [[0.5 s, 2e-9 m^2], [1 s, 4e-9 m^2]], rms_within: 2e-10 m^2, source: "Exact: 2 D t"}
