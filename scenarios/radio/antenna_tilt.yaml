# Two masts, out of each other's range. Mechanical tilt turns the whole antenna, and electrical tilt lowers its beam all round.
title: Mechanical and electrical tilt
physics: radio
cost: quick

model:
  propagation: {type: free_space}
  antennas:
    panel: {type: sector, gain: 17 dBi, horizontal_beamwidth: 65 deg, vertical_beamwidth: 10 deg, front_to_back: 25 dB, side_lobe: 18 dB}
  transmitter_defaults: {height: 101.5 m, frequency: 920 MHz, power: 20 W, feeder_loss: 2 dB, radius: 8 km}
  transmitters:
    mechanical: {at: [60 km, 0], antenna: panel, azimuth: 90 deg, tilt: 6 deg}
    electrical: {at: [80 km, 0], antenna: panel, azimuth: 90 deg, electrical_tilt: 6 deg}
  receiver: {height: 1.5 m, gain: 0 dBd}
  area: none
  points:
    mechanical_beam: {at: [60950 m, 0 m]}
    mechanical_side: {at: [60475 m, -823 m]}
    mechanical_back: {at: [59050 m, 0 m]}
    electrical_side: {at: [80475 m, -823 m]}
    electrical_under: {at: [80100 m, 0 m]}

expect:
  - {result: points.mechanical_beam.antenna_gain, value: 17.0000 dBi, within: 0.005 dB, source: "the pattern, turned by rotation matrices"}
  - {result: points.mechanical_beam.power, value: -31.1656 dBm, within: 0.005 dB, source: "link budget, evaluated separately"}
  - {result: points.mechanical_side.antenna_gain, value: 5.8377 dBi, within: 0.005 dB, source: "the pattern, turned by rotation matrices"}
  - {result: points.mechanical_back.antenna_gain, value: -8.0000 dBi, within: 0.005 dB, source: "the pattern, turned by rotation matrices"}
  - {result: points.electrical_side.antenna_gain, value: 6.7723 dBi, within: 0.005 dB, source: "the pattern, turned by rotation matrices"}
  - {result: points.electrical_under.antenna_gain, value: -1.0000 dBi, within: 0.005 dB, source: "the pattern, turned by rotation matrices"}
