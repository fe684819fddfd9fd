# About 3300 beads settle on a gate. The gate goes, and they run out at a steady rate.
title: Discharge of a flat-bottomed silo
physics: granular
cost: slow
seed: 1

time: {end: 1.35 s, step: 40 us}

model:
  domain: {z: [-15 mm, 170 mm], outside: remove}
  materials:
    bead: {youngs_modulus: 5 MPa, poisson_ratio: 0.3, density: 2500 kg/m^3}
  contacts:
    every: {between: all, restitution: 0.5, friction: 0.5}
  walls:
    silo: {type: mesh, file: data/silo.stl, unit: mm, material: bead}
    gate: {type: plane, point: [0, 0, 0], normal: [0, 0, 1], material: bead}
  grains:
    beads:
      type: fill
      material: bead
      diameter: {uniform: [4.5 mm, 5.5 mm]}
      region: {type: cylinder, centre: [0, 0], radius: 34 mm, z: [0, 135 mm]}
      mass: 550 g
  stages:
    settle: {duration: 0.25 s}
    discharge: {remove: [gate]}

measure:
  level: {value: grains.beads.position.z, at: 0.24 s}
  rate: {slope: removed_mass, from: 0.45 s}
  total: = mass + removed_mass

expect:
  - {result: level, value: 51.6 mm, within: 2.5 %, source: LIGGGHTS 3.8.0}
  - {result: rate, value: 0.226 kg/s, within: 8 %, source: LIGGGHTS 3.8.0}
  - {result: total, min: 549.99 g, max: 550.25 g, source: every grain is counted}
