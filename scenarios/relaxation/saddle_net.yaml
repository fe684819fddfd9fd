title: Saddle-shaped cable net, found by force densities under its dead load, and then loaded until cables go slack
physics: relaxation
cost: quick
# On an even square plan, equal force densities q carry a load P on each node with z = a x^2 + b y^2, if
# 2 q h^2 (a + b) = P for the spacing h. The rim is drawn on that surface, and the inside starts flat.
parameters:
  a: 0.03 1/m
  b: -0.02 1/m
  density: 10 kN/m
model:
  meshes:
    net:
      type: grid
      size: [20 m, 20 m]
      divisions: [20, 20]
      z: "= max(abs(x), abs(y)) > 9.99 ? a * x^2 + b * y^2 : 0"
  nodes:
    field: {near: [5 m, 3 m, 0]}
  materials:
    strand: {type: line, axial_stiffness: 20 MN}
  cables:
    sagging: {set: net.lines_u, material: strand, force_density: = density}
    hogging: {set: net.lines_v, material: strand, force_density: = density}
  supports:
    rim: {set: net.boundary}
  loads:
    dead: {type: point, set: net.interior, force: [0, 0, = -2 * density * (a + b)]}
    snow: {type: point, set: net.interior, force: [0, 0, -2 kN]}
  stages:
    shape: {type: form_finding, loads: {dead: 1}}
    snow: {type: analysis, loads: {dead: 1, snow: 1}, increments: 5}
expect:
  - {result: shape.nodes.field.position.z, value: = 25 * a + 9 * b, within: 0.1 mm, source: &exact Exact for the net}
  - {result: shape.cables.sagging.max_force, value: = density * sqrt(1 + (19 * a)^2), within: 0.01 %, source: *exact}
  - {result: snow.reaction.z, value: = 361 * (2000 + 2 * density * (a + b)), within: 0.001 %, source: Statics}
  - {result: snow.cables.hogging.slack_count, min: 1, source: "Snow alone needs 33 kN across the span, over three times the prestress"}
