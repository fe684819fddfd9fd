# A solitary wave of H/d = 0.181 splits round a cone and collides behind it (NTHMP benchmark 6, case C).
title: Solitary wave round a conical island
physics: waves
cost: slow

time: {end: 10.4 s, step: auto}

model:
  grid: {x: [-2 m, 22 m], y: [0, 27.6 m], spacing: 5 cm}
  bathymetry:
    elevation: "= -0.32 + min(0.625, max(0, (3.6 - sqrt((x - 12.96)^2 + (y - 13.8)^2)) / 4))"
  boundaries:
    east: {type: sponge, width: 3 m}
  initial: {type: solitary, height: 57.9 mm, at: [3.5 m, 13.8 m], direction: 0}
  friction: {type: manning, n: 0.012}
  gauges:
    g6: {at: [9.36 m, 13.8 m]}
    g9: {at: [10.36 m, 13.8 m]}
    g16: {at: [12.96 m, 11.22 m]}
    g22: {at: [15.56 m, 13.8 m]}
  transects:
    front: {from: [12.96 m, 13.81 m], to: [9.36 m, 13.81 m]}
    side: {from: [12.96 m, 13.8 m], to: [12.96 m, 10.2 m]}
    lee: {from: [12.96 m, 13.81 m], to: [16.56 m, 13.81 m]}

output:
  series: {every: 20 ms}

expect:
  - {result: transects.front.runup, value: 174.9 mm, within: 15 %, source: "Briggs et al. (1995), Pure Appl. Geophys. 144"}
  - {result: transects.side.runup, value: 102.5 mm, within: 15 %, source: "Briggs et al. (1995), mean of both sides"}
  - {result: transects.lee.runup, value: 109 mm, within: 20 %, source: Briggs et al. (1995)}
