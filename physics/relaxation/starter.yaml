# A fabric cone on a mast ring: its form is found, and then it takes snow and wind as two separate load cases.
# `lockstep describe relaxation` lists every key and result.
title: A fabric cone under snow and wind
physics: relaxation

parameters:
  rise: 2.5 m

model:
  meshes:
    # Or your own: {file: roof.obj, unit: mm, up: y, weld: 1 mm}. Its groups become the sets roof.NAME.
    roof: {type: tube, radii: [6 m, 1.5 m], height: = rise, divisions: [48, 12]}
  nodes:
    slope: {near: [3.75 m, 0, = rise / 2]}
  materials:
    pvc: {type: orthotropic, warp_stiffness: 800 kN/m, weft_stiffness: 500 kN/m, shear_stiffness: 30 kN/m,
          poisson_ratio: 0.3, mass_per_area: 1.1 kg/m^2}
  membranes:
    fabric: {set: roof, material: pvc, warp: [= x, = y, 0], prestress: 2.5 kN/m}
  supports:
    eaves: {set: roof.bottom}
    mast: {set: roof.top}
  loads:
    dead: {type: self_weight}
    snow: {type: snow, set: roof, value: 0.6 kPa}
    wind: {type: pressure, set: roof, value: = 500 + 80 * x}   # in Pa, along the outward normal
  stages:
    shape: {type: form_finding, updates: 8}
    snow: {type: analysis, from: shape, loads: {dead: 1.35, snow: 1.5}, increments: 2}
    wind: {type: analysis, from: shape, loads: {dead: 1, wind: 1.5}}

measure:
  balance: = snow.reaction.z / snow.load.z

expect:
  - {result: balance, value: -1, within: 0.001 %, source: Statics}
