title: Premature beats, alternans, memory and 2:1 capture in four cables
physics: heart
cost: quick
time: {end: 8.2 s, step: auto}
model:
  geometry:
    type: box
    size: [60 mm, 1.75 mm, 0.25 mm]
    spacing: 0.25 mm
    tissue: none
    shapes:
      first: {where: = y < 0.00025, tissue: tabulated}
      second: {where: = abs(y - 0.000625) < 0.0001, tissue: steep}
      third: {where: = abs(y - 0.001125) < 0.0001, tissue: damped}
      fourth: {where: = y > 0.0015, tissue: long}
  tissues:
    tabulated: {speed: 0.5 m/s, apd: {file: data/apd_restitution.csv}, speed_factor: = 1 - 0.6 * exp(-di / 0.05)}
    steep: {speed: 0.5 m/s, apd: = 0.1 + 0.12 / (1 + exp((0.09 - di) / 0.02))}
    damped: {speed: 0.5 m/s, apd: = 0.1 + 0.12 / (1 + exp((0.09 - di) / 0.02)), memory: 0.4}
    long: {speed: 0.5 m/s, apd: 220 ms, min_di: 40 ms}
  stimuli:
    premature: {site: {where: = x < 0.00025, only: [tabulated]}, count: 4, cycle_length: 600 ms, extra: [280 ms, 200 ms]}
    fast: {site: {where: = x < 0.00025, only: [steep, damped]}, count: 32, cycle_length: 250 ms}
    too_fast: {site: {where: = x < 0.00025, only: [long]}, count: 32, cycle_length: 250 ms}
  probes:
    near: {at: [0.125 mm, 0.125 mm, 0.125 mm]}
    far: {at: [59.875 mm, 0.125 mm, 0.125 mm]}
    steep: {at: [30.125 mm, 0.625 mm, 0.125 mm]}
    damped: {at: [30.125 mm, 1.125 mm, 0.125 mm]}
    long: {at: [30.125 mm, 1.625 mm, 0.125 mm]}
expect:
  - {result: probes.near.last_apd, value: 161.33 ms, within: 0.1 ms, source: "Iterated map APD = f(interval - last APD), Mitchell-Schaeffer curve"}
  - {result: probes.far.count, min: 6, max: 6, source: "Kinematic equations dT/dx = 1/v(di) for the six beats, integrated"}
  - {result: probes.far.last_activation_time, value: 2428.59 ms, within: 1 ms, source: "Kinematic equations dT/dx = 1/v(di) for the six beats, integrated"}
  - {result: probes.far.cycle_length, value: 201.85 ms, within: 1 ms, source: "Kinematic equations dT/dx = 1/v(di) for the six beats, integrated"}
  - {result: probes.far.last_apd, value: 125.44 ms, within: 1 ms, source: "Kinematic equations dT/dx = 1/v(di) for the six beats, integrated"}
  - {result: probes.steep.alternans, value: 103.03 ms, within: 0.2 ms, source: "Iterated map: a slope of 1.5 at the fixed point gives a period of two"}
  - {result: probes.steep.last_apd, value: 108.49 ms, within: 0.2 ms, source: "Iterated map: a slope of 1.5 at the fixed point gives a period of two"}
  - {result: probes.damped.alternans, value: 0.00 ms, within: 0.2 ms, source: "Iterated map with memory: a stable fixed point"}
  - {result: probes.damped.last_apd, value: 160.00 ms, within: 0.2 ms, source: "Iterated map with memory: a stable fixed point"}
  - {result: stimuli.too_fast.captured, min: 16, max: 16, source: "Refractory for 260 ms, so every other pulse captures"}
  - {result: probes.long.cycle_length, value: 500.00 ms, within: 0.01 ms, source: "Refractory for 260 ms, so every other pulse captures"}
  - {result: reentry.detected, min: 0, max: 0, source: "A cable has no loop"}
