# Two links over 60 km of sea between low shores, for the rare times of ducting. The profile is invented.
title: Ducting over a strait
physics: radio
cost: quick

model:
  links:
    coast:
      profile: {file: strait_profile.csv}
      frequency: 2 GHz
      tx_height: 20 m
      rx_height: 10 m
      propagation: {type: p1812, time_percentage: 1 %, latitude: 54}
    polar:
      profile: {file: strait_profile.csv}
      frequency: 160 MHz
      tx_height: 20 m
      rx_height: 10 m
      propagation: {type: p1812, time_percentage: 2 %, latitude: -75, refractivity_gradient: 38, surface_refractivity: 310}

expect:
  - {result: links.coast.loss, value: 129.8797 dB, within: 0.001 dB, source: "Py1812 on the same profile"}
  - {result: links.polar.loss, value: 134.0292 dB, within: 0.001 dB, source: "Py1812 on the same profile"}
