# A slice of a tumbling mill, 240 mm across with eight lifters, at 60 % of the speed at which its charge would centrifuge.
# The lifters throw the beads in sheets. For a film: pvpython runs/rotating_drum/view.py --movie drum.avi --rate 50
# On a GPU, try --set parameters.bead="1.5 mm".
title: A rotating drum with lifters
physics: granular
cost: slow

parameters:
  bead: 6 mm
  turning: = 0.6 * sqrt(9.81 / 0.12)

time: {end: 3 s}

model:
  domain: {y: [0, 36 mm], periodic: [y]}
  materials:
    bead: {youngs_modulus: 50 MPa, poisson_ratio: 0.3, density: 2500 kg/m^3}
    steel: {type: rigid}
  contacts:
    every: {between: all, restitution: 0.6, friction: 0.5, rolling_friction: 0.05}
  grains:
    charge:
      type: fill
      material: bead
      diameter: {uniform: [= 0.8 * bead, = 1.2 * bead]}
      region: {type: box, x: [-71 mm, 71 mm], y: [0, 36 mm], z: [-71 mm, 71 mm]}
      mass: 650 g
  walls:
    shell: {type: cylinder, material: steel, point: [0, 0, 0], axis: [0, 1, 0], radius: 120 mm, spin: &spin [0, "= -turning * min(1, t / 0.3)", 0]}
    lifters: {type: mesh, material: steel, file: data/lifters.stl, unit: mm, spin: *spin}

output:
  fields: {every: 20 ms, names: [velocity, pressure]}

measure:
  on_shell: {mean: walls.shell.torque.y, from: 1 s}
  on_lifters: {mean: walls.lifters.torque.y, from: 1 s}
  offset: {mean: grains.charge.position.x, from: 1 s}
  spun_up: {value: angular_momentum.y, at: 1 s}
  power: = (on_shell + on_lifters) * turning
  torque_balance: = (on_shell + on_lifters + (angular_momentum.y - spun_up) / 2) / (9.81 * mass * offset)

expect:
  - {result: torque_balance, value: 1, within: 0.5 %, source: the torque on the drum is that of the charge's weight}
