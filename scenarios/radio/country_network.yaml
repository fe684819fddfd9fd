# The headline benchmark: 256 sites of three sectors, 16 million cells of 25 m, a full P.1812 profile for every site and cell within 20 km.
# Its speed is map.samples over the stepping time.
title: A national network at 25 m
physics: radio
cost: gpu
precision: single

model:
  terrain:
    x: [0, 100 km]
    y: [0, 100 km]
    resolution: 25 m
    height: >-
      = 600 + 260 * sin(x / 6100 + 1.3 * sin(y / 9700)) * cos(y / 4700) + 110 * sin((x + 0.6 * y) / 1530 + 2 * sin(y / 2900))
      + 35 * sin(x / 410 + 2 * cos(y / 730)) * sin(y / 370) + 8 * sin((x - y) / 95)
  propagation: {type: p1812}
  antennas:
    panel: {type: sector, gain: 17 dBi, horizontal_beamwidth: 65 deg, vertical_beamwidth: 10 deg, front_to_back: 25 dB, side_lobe: 20 dB}
  transmitter_defaults: {height: 35 m, frequency: 806 MHz, power: 40 W, antenna: panel, electrical_tilt: 3 deg, radius: 20 km}
  transmitter_table: {file: country_sites.csv}
  receiver: {height: 1.5 m, bandwidth: 9 MHz, noise_figure: 9 dB}
  coverage:
    outdoor: {field: power, above: -75 dBm}
    fast: {field: sinr, above: 10 dB}
  points:
    centre: {at: [50.1 km, 49.7 km]}

output:
  fields: none

expect:
  - {result: points.centre.power, value: -48.965 dBm, within: 0.02 dB, source: "the same method, coded separately in double precision"}
  - {result: points.centre.sinr, value: 8.241 dB, within: 0.02 dB, source: "the same method, coded separately in double precision"}
  - {result: map.paths, value: 430441850, within: 50, source: "the same method, coded separately in double precision"}
  - {result: map.samples, value: 223583852646, within: 50000, source: "the same method, coded separately in double precision"}
  - {result: map.mean_power, value: -48.243 dBm, within: 0.25 dB, source: "the same method, coded separately in double precision, on 40000 random cells"}
  - {result: map.mean_sinr, value: 5.016 dB, within: 0.2 dB, source: "the same method, coded separately in double precision, on 40000 random cells"}
  - {result: coverage.outdoor.fraction, value: 0.97990, within: 0.003, source: "the same method, coded separately in double precision, on 40000 random cells"}
  - {result: coverage.fast.fraction, value: 0.23128, within: 0.01, source: "the same method, coded separately in double precision, on 40000 random cells"}
