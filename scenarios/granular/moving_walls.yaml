# Separate small experiments in one scene. They never meet.
title: Moving walls, a periodic seam, a stream and a sieve curve
physics: granular
cost: quick
seed: 1

time: {end: 1 s, step: 20 us}

model:
  domain: {x: [-0.5 m, 0.5 m], periodic: [x]}
  materials:
    wall: {youngs_modulus: 10 MPa, poisson_ratio: 0.3}
    bead: {youngs_modulus: 10 MPa, poisson_ratio: 0.3, density: 2500 kg/m^3}
    slick: {youngs_modulus: 10 MPa, poisson_ratio: 0.3, density: 2500 kg/m^3}
  contacts:
    other: {between: all, restitution: 0.3, friction: 0.5}
    pucks: {between: [slick, slick], restitution: 0.8, friction: 0}
    ice: {between: [slick, wall], restitution: 0.3, friction: 0}
  walls:
    belt: {type: plane, material: wall, point: [0, 0, 0], normal: [0, 0, 1], surface_velocity: [0.7 m/s, 0, 0]}
    turntable: {type: mesh, material: wall, file: data/tray.stl, unit: mm, translate: [-80 mm, -80 mm, 100 mm], centre: [0, 0, 100 mm], spin: [0, 0, 14 rad/s]}
    drum: {type: cylinder, material: wall, point: [0.3 m, 0, 0.2 m], axis: [0, 1, 0], radius: 50 mm, spin: [0, -2 rad/s, 0]}
    lift: {type: mesh, material: wall, file: data/paddle.stl, unit: mm, translate: [0, 0, 0.3 m], velocity: [0, 0, = 0.1 * t]}
    lid: {type: plane, material: wall, point: [0, 0, 0.31 m], normal: [0, 0, -1], free: [z], mass: 10 g, force: [0, 0, -50 mN]}
  grains:
    orbiter: {type: single, material: bead, diameter: 10 mm, at: [30 mm, 0, 104.9915 mm], velocity: [0, 0.12 m/s, 0], spin: [60 rad/s, 0, 0]}
    swinger: {type: single, material: bead, diameter: 10 mm, at: [0.3 m, 0, 155 mm]}
    rider: {type: single, material: bead, diameter: 10 mm, at: [20 mm, 0, 305 mm]}
    striker: {type: single, material: slick, diameter: 10 mm, at: [0.48 m, 0.5 m, 5 mm], velocity: [0.2 m/s, 0, 0]}
    struck: {type: single, material: slick, diameter: 10 mm, at: [-0.48 m, 0.5 m, 5 mm]}
    feed:
      type: stream
      material: bead
      diameter: 4 mm
      region: {type: box, x: [-20 mm, 20 mm], y: [2 m, 2.04 m], z: [10 mm, 40 mm]}
      rate: 50 g/s
      every: 0.1 s
    sample:
      type: fill
      material: bead
      diameter: {sieve: [[3 mm, 0], [4 mm, 0.3], [6 mm, 1]]}
      region: {type: box, x: [0, 80 mm], y: [-2.08 m, -2 m], z: [20 mm, 100 mm]}
      solid_fraction: 0.5
  probes:
    sample: {region: {type: box, x: [0, 80 mm], y: [-2.08 m, -2 m], z: [20 mm, 100 mm]}}
  stages:
    glide: {duration: 0.5 s}
    grip: {duration: 0.4998 s, remove: [feed], set: {contacts.ice.friction: 0.5}}
    look: {add: [sample]}

measure:
  swing: {max: grains.swinger.position.x, to: 0.3 s}
  handed_on: {value: grains.struck.velocity.x, at: 0.4 s}
  finer: {value: grains.sample.passing, at: 4 mm}

expect:
  - {result: grains.orbiter.position.x, value: = 0.03 * cos(4), within: 0.8 mm, source: a ball on a turntable circles at 2/7 of its rate}
  - {result: grains.orbiter.position.y, value: = 0.03 * sin(4), within: 0.8 mm, source: the same}
  - {result: swing, value: 302.29 mm, within: 0.07 mm, source: the ball takes 2/7 of the drum's speed and swings as a rolling pendulum}
  - {result: walls.lid.force.z, value: 0.1491 N, within: 0.2 %, source: weight and inertia of the lid and its load}
  - {result: walls.lift.force.z, value: -0.16207 N, within: 0.2 %, source: the same with the ball}
  - {result: walls.lid.position.z, value: 359.9103 mm, within: 0.005 mm, source: the lift's travel less two Hertz overlaps}
  - {result: handed_on, value: 0.18 m/s, within: 0.5 %, source: restitution 0.8 across the periodic seam}
  - {result: grains.struck.velocity.x, value: = 5 / 7 * 0.18 + 2 / 7 * 0.7, within: 0.5 %, source: a ball comes to roll on a belt}
  - {result: grains.striker.position.x, min: 0.55 m, max: 0.65 m, source: positions are not wrapped}
  - {result: grains.feed.mass, min: 24.99 g, max: 25.09 g, source: rate times duration to within one grain}
  - {result: finer, value: 0.3, within: 10 %, source: the sieve curve is by mass}
  - {result: probes.sample.solid_fraction, value: 0.5, within: 0.2 %, source: as asked}
