title: A stored map
physics: radio
model:
  terrain: {x: [0, 2 km], y: [0, 1.5 km], resolution: 100 m, height: = 50 + 30 * sin(x / 200) * cos(y / 300), voids: error, profile_step: 100 m}
  propagation: {type: free_space, diffraction: bullington, correction: {offset: 0 dB, slope: 0 dB}, earth_factor: = 4 / 3}
  transmitters:
    mast: {at: [450 m, 720 m], height: 20 m, frequency: 800 MHz, eirp: 50 dBm}
  receiver: {bandwidth: 1 MHz, height: 1.5 m, gain: 0 dBi, noise_figure: 0 dB}
  coverage:
    good: {field: power, above: -50 dBm}
  load: 100 %
output: {fields: {names: [power]}, checkpoint: {every: 10 min}}
seed: 1
precision: single
