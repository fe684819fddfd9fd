physics: waves
precision: double
time: {end: 1 s, step: auto}
model:
  grid: {x: [0, 8 m], spacing: 25 cm}
  bathymetry: {depth: 1 m, extend: false}
  initial: {type: surface, eta: = 0.1 * exp(-(x - 3)^2), velocity: [0, 0]}
  gauges: {middle: {at: [4 m, 0]}}
  equations: boussinesq
  alpha: 1.159
  water_level: 0
  boundaries:
    west: {type: wall}
    east: {type: wall}
    south: {type: wall}
    north: {type: wall}
  friction: none
  breaking:
    onset: 0.6
    stop: 0.3
  dry_depth: 0.1 mm
  cfl: 0.5
  sweeps: 1
  statistics:
    from: 0
    flood_depth: 1 mm
output: {fields: {every: 1 s, names: [eta]}, series: {every: 1 steps}, checkpoint: {every: 10 min}}
seed: 1
