# The showcase: seven masts of three sectors, and a P.1812 profile from each to every cell. The terrain is a formula.
title: An LTE 800 network round a mountain valley
physics: radio
cost: slow

model:
  # For real ground: terrain: {file: N46E014.hgt}, and places such as {lat: 46.05, lon: 14.5}.
  terrain:
    x: [0, 48 km]
    y: [0, 36 km]
    resolution: 50 m
    height: >-
      = 250 + (0.06 + tanh(((y - 17000 - 5000 * sin(x / 7000) - 1200 * sin(x / 2300)) / 6000)^2)) * (1150
      - 480 * abs(sin(x / 3900 + 0.8 * sin(y / 3100) + y / 9000)) - 330 * abs(sin(y / 2700 + 0.7 * sin(x / 2100) - x / 8000))
      - 130 * abs(sin((x + y) / 1250 + sin((x - y) / 1500))) - 90 * abs(sin((x - y) / 870 + sin(y / 640)))
      + 16 * sin(x / 230 + 2 * sin(y / 410)) * sin(y / 190 + sin(x / 370)))
  propagation: {type: p1812}
  antennas:
    panel: {type: sector, gain: 16 dBi, horizontal_beamwidth: 65 deg, vertical_beamwidth: 10 deg, front_to_back: 25 dB, side_lobe: 20 dB}
  transmitter_defaults: {height: 30 m, frequency: 806 MHz, power: 40 W, feeder_loss: 1 dB, antenna: panel, electrical_tilt: 4 deg, radius: 30 km}
  transmitters:
    west_a: {at: [7.8 km, 13.8 km], azimuth: 350 deg}
    west_b: {at: [7.8 km, 13.8 km], azimuth: 110 deg}
    west_c: {at: [7.8 km, 13.8 km], azimuth: 230 deg}
    north_a: {at: [12.8 km, 29.2 km], azimuth: 170 deg}
    north_b: {at: [12.8 km, 29.2 km], azimuth: 290 deg}
    north_c: {at: [12.8 km, 29.2 km], azimuth: 50 deg}
    bend_a: {at: [18.2 km, 13.3 km], azimuth: 340 deg}
    bend_b: {at: [18.2 km, 13.3 km], azimuth: 80 deg}
    bend_c: {at: [18.2 km, 13.3 km], azimuth: 210 deg}
    south_a: {at: [28.2 km, 6.2 km], azimuth: 10 deg}
    south_b: {at: [28.2 km, 6.2 km], azimuth: 130 deg}
    south_c: {at: [28.2 km, 6.2 km], azimuth: 250 deg}
    middle_a: {at: [28.2 km, 19.5 km], azimuth: 180 deg}
    middle_b: {at: [28.2 km, 19.5 km], azimuth: 300 deg}
    middle_c: {at: [28.2 km, 19.5 km], azimuth: 50 deg}
    peak_a: {at: [38.8 km, 20.8 km], azimuth: 190 deg}
    peak_b: {at: [38.8 km, 20.8 km], azimuth: 90 deg}
    peak_c: {at: [38.8 km, 20.8 km], azimuth: 330 deg}
    east_a: {at: [44.0 km, 8.2 km], azimuth: 300 deg}
    east_b: {at: [44.0 km, 8.2 km], azimuth: 20 deg}
    east_c: {at: [44.0 km, 8.2 km], azimuth: 180 deg}
  receiver: {height: 1.5 m, bandwidth: 9 MHz, noise_figure: 9 dB}
  load: 50 %
  coverage:
    outdoor: {field: power, above: -85 dBm}
    fast: {field: sinr, above: 10 dB}
  points:
    town: {at: [26.1 km, 13.4 km]}
    farm: {at: [32.3 km, 22.1 km]}
  links:
    backhaul: {from: [18.2 km, 13.3 km], to: [28.2 km, 19.5 km], frequency: 5.8 GHz, tx_height: 25 m, rx_height: 25 m, eirp: 36 dBm}

expect:
  - {result: points.town.power, value: -47.711 dBm, within: 0.005 dB, source: "Py1812 on the same profiles, and the link budget"}
  - {result: points.town.sinr, value: -0.036 dB, within: 0.005 dB, source: "Py1812 on the same profiles, and the link budget"}
  - {result: points.farm.power, value: -43.619 dBm, within: 0.005 dB, source: "Py1812 on the same profiles, and the link budget"}
  - {result: points.farm.sinr, value: 24.630 dB, within: 0.005 dB, source: "Py1812 on the same profiles, and the link budget"}
  - {result: links.backhaul.loss, value: 129.081 dB, within: 0.005 dB, source: "Py1812 on the same profile"}
  - {result: map.mean_power, value: -65.6 dBm, within: 1.5 dB, source: "Py1812 on 1500 random cells; three standard errors"}
  - {result: map.mean_sinr, value: 5.74 dB, within: 0.6 dB, source: "Py1812 on 1500 random cells; three standard errors"}
