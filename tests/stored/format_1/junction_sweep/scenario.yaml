physics: josephson
precision: double
time: {end: 50}
model:
  junction: {type: normalised, damping: 0.5, temperature: 0.1}
  bias: {current: 0.8}
  signals: {pulse: {type: pulse, amplitude: 0.1, at: 20, width: 5}}
  trajectories: 8
  experiment: {type: detection, signal: pulse}
  traces: 1
output: {series: {every: 10}, fields: none}
sweep: {seed: [3]}
