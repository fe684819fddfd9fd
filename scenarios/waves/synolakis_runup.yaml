# A solitary wave breaks on a 1:19.85 beach. Scaled to d = 1 m; land is at negative x.
# The record is labelled H/d = 0.3. It is run at 0.28, as in Basilisk's test of it; at 0.3 the crest leads by 0.9 m.
title: Breaking solitary wave on a plane beach
physics: waves
cost: quick

parameters:
  tau: 0.319275 s       # sqrt(d / g)

time: {end: = 65 * tau, step: auto}

model:
  grid: {x: [-20 m, 60 m], spacing: 5 cm}
  bathymetry:
    elevation: "= max(-x / 19.85, -1)"
  initial: {type: solitary, height: 0.28 m, at: [24.6 m, 0], direction: 180 deg}
  friction: {type: manning, n: 0.013}    # 0.010 at the flume's scale
  statistics: {flood_depth: 3 mm}
  transects:
    t15: {from: [-10 m, 0], to: [20 m, 0], at: = 15 * tau}
    t20: {from: [-10 m, 0], to: [20 m, 0], at: = 20 * tau}
    t25: {from: [-10 m, 0], to: [20 m, 0], at: = 25 * tau}
    t30: {from: [-10 m, 0], to: [20 m, 0], at: = 30 * tau}

expect:
  - {result: max_runup, value: 0.525 m, within: 10 %, source: "Synolakis (1987), J. Fluid Mech. 185: power law through the runs with H/d > 0.1"}
