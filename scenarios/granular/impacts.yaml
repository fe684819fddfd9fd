# Tests 1 to 4 of Chung and Ooi (2011), "Benchmark tests for verifying discrete element modelling codes at particle impact level",
# and three more impacts, side by side. The sizes differ by a factor of 40.
title: Single impacts
physics: granular
cost: quick

parameters:
  speed: 3.9 m/s

time: {end: 0.8 ms, step: 10 ns}

model:
  gravity: [0, 0, 0]
  materials:
    anvil: {type: rigid}
    glass: {youngs_modulus: 48 GPa, poisson_ratio: 0.2, density: 2800 kg/m^3}
    aluminium: {youngs_modulus: 70 GPa, poisson_ratio: 0.3, density: 2699 kg/m^3}
    alumina: {youngs_modulus: 380 GPa, poisson_ratio: 0.23, density: 4000 kg/m^3}
    smooth: {youngs_modulus: 380 GPa, poisson_ratio: 0.23, density: 4000 kg/m^3}
    dull: {youngs_modulus: 380 GPa, poisson_ratio: 0.23, density: 4000 kg/m^3}
    dead: {youngs_modulus: 380 GPa, poisson_ratio: 0.23, density: 4000 kg/m^3}
  contacts:
    elastic: {between: all, restitution: 1, friction: 0}
    dull: {between: [dull, anvil], restitution: 0.6, friction: 0}
    dead: {between: [dead, anvil], restitution: 0.1, friction: 0}
    oblique: {between: [alumina, anvil], restitution: 0.98, friction: 0.092}
    pair: {between: [alumina, alumina], restitution: 0.98, friction: 0.092}
  walls:
    floor: {type: plane, point: [0, 0, 0], normal: [0, 0, 1], material: anvil}
    ceiling: {type: plane, point: [0, 0, 1 m], normal: [0, 0, -1], material: glass}
    paddle:
      {type: mesh, file: data/paddle.stl, unit: mm, material: anvil, translate: [0, 1 m, 0.5 m],
       free: [x, y, z, rx, ry, rz], mass: 1 g, inertia: [2e-7 kg m^2, 1e-6 kg m^2, 1.2e-6 kg m^2]}
  grains:
    left: {type: single, material: glass, diameter: 20 mm, at: [-10.01 mm, 0, 0.5 m], velocity: [10 m/s, 0, 0]}
    right: {type: single, material: glass, diameter: 20 mm, at: [10.01 mm, 0, 0.5 m], velocity: [-10 m/s, 0, 0]}
    big: {type: single, material: aluminium, diameter: 200 mm, at: [0, -0.5 m, 100.001 mm], velocity: [0, 0, -0.2 m/s]}
    dull: {type: single, material: dull, diameter: 5 mm, at: [0, 0, 2.501 mm], velocity: [0, 0, = -speed]}
    dead: {type: single, material: dead, diameter: 5 mm, at: [0, 20 mm, 2.501 mm], velocity: [0, 0, = -speed]}
    at_5: {type: single, material: alumina, diameter: 5 mm, at: [0, 40 mm, 2.501 mm], velocity: [= speed * sin(pi / 36), 0, = -speed * cos(pi / 36)]}
    at_20: {type: single, material: alumina, diameter: 5 mm, at: [0, 60 mm, 2.501 mm], velocity: [= speed * sin(pi / 9), 0, = -speed * cos(pi / 9)]}
    at_60: {type: single, material: alumina, diameter: 5 mm, at: [0, 80 mm, 2.501 mm], velocity: [= speed * sin(pi / 3), 0, = -speed * cos(pi / 3)]}
    rising: {type: single, material: smooth, diameter: 5 mm, at: [0, 0, 997.499 mm], velocity: [0, 0, = speed]}
    spinner: {type: single, material: alumina, diameter: 5 mm, at: [-2.505 mm, 0.2 m, 0.5 m], velocity: [2 m/s, 0, 0], spin: [0, 2000 rad/s, 0]}
    target: {type: single, material: alumina, diameter: 10 mm, at: [5 mm, 0.2 m, 0.5 m]}
    served: {type: single, material: smooth, diameter: 5 mm, at: [30 mm, 1 m, 502.51 mm], velocity: [0, 0, = -speed]}

expect:
  - {result: grains.left.peak_force, value: 10697 N, within: 0.2 %, source: test 1; Hertz}
  - {result: grains.left.peak_overlap, value: 274.11 um, within: 0.2 %, source: test 1; Hertz}
  - {result: grains.left.contact_time, value: 40.34 us, within: 0.3 %, source: test 1; Hertz}
  - {result: grains.big.peak_force, value: 11370 N, within: 0.2 %, source: test 2; Hertz}
  - {result: grains.big.contact_time, value: 731.66 us, within: 0.2 %, source: test 2; Hertz}
  - {result: grains.dull.velocity.z, value: = 0.6 * speed, within: 0.3 %, source: test 3; the restitution asked}
  - {result: grains.dead.velocity.z, value: = 0.1 * speed, within: 1.5 %, source: test 3; the restitution asked}
  - {result: grains.at_5.velocity.x, value: 0.2921 m/s, within: 1.5 %, source: test 4; LAMMPS with mindlin_rescale/force}
  - {result: grains.at_5.spin.y, value: 47.8 rad/s, within: 6 %, source: the same}
  - {result: grains.at_20.velocity.x, value: 0.8303 m/s, within: 1 %, source: the same}
  - {result: grains.at_20.spin.y, value: 503.6 rad/s, within: 1 %, source: the same}
  - {result: grains.at_60.velocity.x, value: 3.0223 m/s, within: 0.1 %, source: test 4; sliding throughout}
  - {result: grains.at_60.spin.y, value: 355.2 rad/s, within: 0.5 %, source: test 4; sliding throughout}
  - {result: grains.rising.peak_force, value: 255.24 N, within: 0.2 %, source: Hertz for two materials}
  - {result: grains.spinner.velocity.x, value: -1.52 m/s, within: 0.3 %, source: rigid-body impulses for unequal spheres that slide}
  - {result: grains.spinner.velocity.z, value: 0.32384 m/s, within: 0.5 %, source: the same}
  - {result: grains.target.spin.y, value: -20.24 rad/s, within: 0.5 %, source: the same}
  - {result: grains.served.velocity.z, value: 1.309 m/s, within: 0.5 %, source: elastic impact on a free plate}
  - {result: walls.paddle.velocity.z, value: -1.3637 m/s, within: 0.5 %, source: the same}
  - {result: walls.paddle.spin.y, value: 40.91 rad/s, within: 0.5 %, source: the same}
