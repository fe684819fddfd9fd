title: A front and a path that are both under way at the end
physics: heart
time: {end: 250 ms, step: auto}
model:
  geometry: {type: box, size: [30 mm, 2 mm, 1 mm], spacing: 1 mm, tissue: muscle, origin: [0, 0, 0]}
  tissues:
    muscle: {speed: 0.5 m/s, cross_speed: 0.25 m/s, apd: = 0.1 - 0.05 * exp(-di / 0.1), memory: 0.2, speed_factor: 1, apd_scale: 1, min_di: 20 ms, chamber: ventricles}
  fibres: {direction: [2, 1, 0], type: formula}
  stimuli:
    left: {site: {type: point, at: [0, 0, 0]}, start: 0, count: 1}
  conduction:
    nodes: {first: {at: [0, 0, 0]}, middle: {at: [10 mm, 0, 0]}}
    paths:
      back: {from: middle, to: first, delay: 175 ms, retrograde: false, refractory: 0, blocked: false}
  probes:
    right: {at: [30 mm, 0, 0]}
output: {fields: none, series: {every: 5 ms}, checkpoint: {every: 10 min}}
seed: 1
precision: double
