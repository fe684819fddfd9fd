title: Curved fibres and labels from a tetrahedral VTK mesh
physics: heart
cost: quick
time: {end: 200 ms, step: auto}
model:
  geometry: {type: mesh, file: data/half_ring.vtk, unit: cm, spacing: 0.5 mm, array: region, labels: {3: muscle, 7: scar}}
  fibres: {type: array, name: fibres}
  tissues:
    muscle: {speed: 0.6 m/s, cross_speed: 0.2 m/s, apd: 280 ms}
    scar: {}
  stimuli:
    start: {site: {type: point, at: [20.25 mm, 2.25 mm, 0.75 mm]}}
  probes:
    quarter: {at: [0.25 mm, 20.25 mm, 0.75 mm]}
    inner: {at: [8.25 mm, 8.25 mm, 4.25 mm]}
    outer: {at: [-15.25 mm, 18.25 mm, 4.25 mm]}
    far: {at: [-16.25 mm, 6.25 mm, 2.25 mm]}
expect:
  - {result: probes.quarter.activation_time, value: 48.54 ms, within: 2.5 %, source: "Exact: rays are straight in polar coordinates (r/0.2, theta/3)"}
  - {result: probes.inner.activation_time, value: 50.01 ms, within: 2.5 %, source: "Exact: rays are straight in polar coordinates (r/0.2, theta/3)"}
  - {result: probes.outer.activation_time, value: 81.18 ms, within: 2.5 %, source: "Exact: rays are straight in polar coordinates (r/0.2, theta/3)"}
  - {result: probes.far.activation_time, value: 82.58 ms, within: 2.5 %, source: "Exact: rays are straight in polar coordinates (r/0.2, theta/3)"}
  - {result: tissues.muscle.volume, value: 3.779 cm^3, within: 1 %, source: "Exact volume of the tetrahedra with label 3"}
  - {result: tissues.muscle.activated_fraction, min: 1, max: 1, source: "The muscle is one piece"}
