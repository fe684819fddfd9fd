# Two masts among hills. The maps are written to maps/, for QGIS.
title: Two masts among hills
physics: radio

model:
  # For real ground: terrain: {file: N46E014.hgt}, and places such as {lat: 46.05, lon: 14.5}.
  terrain:
    x: [0, 16 km]
    y: [0, 12 km]
    resolution: 50 m
    height: = 400 + 130 * sin(x / 1400 + sin(y / 1900)) * cos(y / 1150) + 20 * sin((x - y) / 330)

  # From 30 MHz to 6 GHz, {type: p1812} is the model to plan with.
  propagation: {type: free_space, diffraction: bullington}

  antennas:
    panel: {type: sector, gain: 16 dBi, horizontal_beamwidth: 65 deg, vertical_beamwidth: 10 deg}
    # For a maker's pattern: {type: msi, file: panel.msi}
  transmitter_defaults: {height: 30 m, frequency: 800 MHz, power: 20 W, feeder_loss: 2 dB, antenna: panel, tilt: 2 deg}
  transmitters:
    west_north: {at: [5.4 km, 3.6 km], azimuth: 340 deg}
    west_east: {at: [5.4 km, 3.6 km], azimuth: 100 deg}
    east: {at: [11.9 km, 7.2 km], azimuth: 270 deg}
  receiver: {height: 1.5 m, bandwidth: 9 MHz, noise_figure: 9 dB}

  coverage:
    indoor: {field: power, above: -70 dBm}
  points:
    village: {at: [8.5 km, 9 km]}
  links:
    backhaul:
      from: [5.4 km, 3.6 km]
      to: [11.9 km, 7.2 km]
      frequency: 5.8 GHz
      tx_height: 25 m
      rx_height: 25 m
      eirp: 36 dBm
      propagation: {type: p1812}
