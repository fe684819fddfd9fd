physics: josephson
precision: double
time: {end: 50, step: auto}
model:
  junction: {type: normalised, damping: 0.5, temperature: 0.1}
  bias: {current: 0.8, ramp: 0}
  signals: {pulse: {type: pulse, amplitude: 0.1, at: 20, width: 5, shape: gaussian}}
  trajectories: 8
  experiment: {type: detection, signal: pulse, stop: {type: phase, lower: -360 deg, upper: 360 deg}}
  traces: 1
output: {series: {every: 10}, fields: none, checkpoint: {every: 10 min}}
seed: 3
