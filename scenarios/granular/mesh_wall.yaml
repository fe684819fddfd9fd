# Seven balls on a tray of 272 triangles, with gravity tilted by 20 degrees. Each starts on an edge or a vertex.
title: Rolling, sliding and sticking on a triangle mesh
physics: granular
cost: quick

parameters:
  along: = 9.81 * sin(pi / 9)
  down: = 9.81 * cos(pi / 9)

time: {end: 0.25 s, step: 10 us}

model:
  gravity: [= along, 0, = -down]
  materials:
    tray: {youngs_modulus: 10 MPa, poisson_ratio: 0.3}
    rough: {youngs_modulus: 10 MPa, poisson_ratio: 0.3, density: 2500 kg/m^3}
    slick: {youngs_modulus: 10 MPa, poisson_ratio: 0.3, density: 2500 kg/m^3}
    smooth: {youngs_modulus: 10 MPa, poisson_ratio: 0.3, density: 2500 kg/m^3}
    braked: {youngs_modulus: 10 MPa, poisson_ratio: 0.3, density: 2500 kg/m^3}
    angular: {youngs_modulus: 10 MPa, poisson_ratio: 0.3, density: 2500 kg/m^3}
    adhesive: {youngs_modulus: 10 MPa, poisson_ratio: 0.3, density: 2500 kg/m^3}
    damp: {youngs_modulus: 10 MPa, poisson_ratio: 0.3, density: 2500 kg/m^3}
  contacts:
    other: {between: all, restitution: 0.3, friction: 0}
    rough: {between: [rough, tray], restitution: 0.3, friction: 0.5}
    slick: {between: [slick, tray], restitution: 0.3, friction: 0.05}
    braked: {between: [braked, tray], restitution: 0.3, friction: 0.5, rolling_friction: 0.1}
    angular: {between: [angular, tray], restitution: 0.3, friction: 0.6, rolling_friction: 0.5}
    adhesive: {between: [adhesive, tray], restitution: 0.3, friction: 0.6, rolling_friction: 0.5, cohesion: {type: dmt, work_of_adhesion: 1 J/m^2}}
    damp: {between: [damp, tray], restitution: 0.3, friction: 0.6, rolling_friction: 0.5, cohesion: {type: sjkr, energy_density: 50 kJ/m^3}}
  walls:
    tray: {type: mesh, file: data/tray.stl, unit: mm, material: tray}
  grains:
    roller: {type: single, material: rough, diameter: 10 mm, at: [10 mm, 20 mm, 5 mm]}
    slider: {type: single, material: slick, diameter: 10 mm, at: [10 mm, 47 mm, 5 mm]}
    braked: {type: single, material: braked, diameter: 10 mm, at: [10 mm, 70 mm, 5 mm]}
    held: {type: single, material: angular, diameter: 10 mm, at: [50 mm, 100 mm, 5 mm]}
    corner: {type: single, material: smooth, diameter: 10 mm, at: [155 mm, 120 mm, 5 mm]}
    hanging: {type: single, material: adhesive, diameter: 10 mm, at: [50 mm, 140 mm, -4.99 mm]}
    sticky: {type: single, material: damp, diameter: 10 mm, at: [100 mm, 100 mm, 5 mm]}

measure:
  grip: {mean: grains.roller.force.x, from: 0.1 s}
  ripple: {range: grains.roller.force.x, from: 0.1 s}

expect:
  - {result: grains.roller.velocity.x, value: = 5 / 7 * along * 0.25, within: 0.5 %, source: a sphere rolling without slip}
  - {result: grip, value: -1.2548 mN, within: 1 %, source: 2/7 of the weight along the slope}
  - {result: ripple, max: 0.02 mN, source: crossing an edge must change neither the force nor the history}
  - {result: grains.roller.position.y, value: 20 mm, within: 0.01 mm, source: rolling along edges must not push sideways}
  - {result: grains.slider.velocity.x, value: = (along - 0.05 * down) * 0.25, within: 0.3 %, source: Coulomb sliding}
  - {result: grains.slider.spin.y, value: 57.61 rad/s, within: 1 %, source: Coulomb sliding}
  - {result: grains.braked.velocity.x, value: = 5 / 7 * (along - 0.1 * down) * 0.25, within: 0.5 %, source: rolling against a constant torque}
  - {result: grains.held.position.x, value: 50 mm, within: 0.02 mm, source: rolling friction exceeds the slope so nothing creeps}
  - {result: grains.held.overlap, value: 8.156 um, within: 0.5 %, source: Hertz; six triangles meet here and count once}
  - {result: grains.corner.position.x, value: 155.004158 mm, within: 0.05 um, source: Hertz against the end wall}
  - {result: grains.corner.position.z, value: 4.991844 mm, within: 0.05 um, source: Hertz against the floor}
  - {result: grains.hanging.overlap, value: 11.174 um, within: 0.5 %, source: Hertz with DMT adhesion on the underside}
  - {result: grains.sticky.overlap, value: 18.447 um, within: 0.5 %, source: Hertz with cohesion in proportion to contact area}
