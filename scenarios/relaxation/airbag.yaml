title: Square airbag, inflated from flat, with wrinkling
physics: relaxation
cost: quick
# The whole bag, with a diagonal of 1.2 m. Its three planes of symmetry keep it from drifting.
parameters:
  side: = 1.2 / sqrt(2)
  cells: 32
model:
  meshes:
    bag: {type: grid, size: [= side, = side], divisions: [= cells, = cells], layers: 2}
  nodes:
    top: {near: [0, 0, 0]}
  sets:
    across_x: {of: bag, where: = x == 0}
    across_y: {of: bag, where: = y == 0}
  materials:
    cloth: {type: isotropic, youngs_modulus: 588 MPa, poisson_ratio: 0.4, thickness: 0.6 mm}
  membranes:
    cloth: {set: bag, material: cloth}
  supports:
    seam: {set: bag.boundary, fix: z}
    mirror_x: {set: across_x, fix: x}
    mirror_y: {set: across_y, fix: y}
  chambers:
    air: {set: bag}
  stages:
    inflate: {type: analysis, chambers: {air: {type: pressure, pressure: 5 kPa}}}
expect:
  - {result: nodes.top.displacement.z, value: 217 mm, within: 1 %, source: "The square airbag benchmark; the value from the literature as quoted in the mem4py tutorial"}
  - {result: membranes.cloth.min_stress, min: -0.01 N/m, source: A tension field has no compression}
  - {result: supports.seam.reaction.z, value: 0, within: 0.1 N, source: The two halves balance}
