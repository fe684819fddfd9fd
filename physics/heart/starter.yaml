# The built-in heart with a concealed accessory pathway. A premature atrial beat is slow in the AV node, so it finds
# the atria recovered when it comes back up the pathway, and goes round and round.
# `lockstep describe heart` lists every key and result.
title: A premature beat starts atrioventricular re-entrant tachycardia
physics: heart

parameters:
  coupling: 320 ms                 # after the sinus beat; sweep it to find the window

time: {end: 1.6 s}

model:
  # A whole model, into which the keys below are merged. Or use type: box, volume or mesh.
  geometry: {type: four_chamber, spacing: 2 mm}
  conduction:
    nodes:
      left_free_wall: {at: [28 mm, 0, -2 mm], only: [muscle]}
      left_atrium: {at: [20 mm, 0, 5 mm], only: [atrium]}
    paths:
      av_node: {delay: = 0.08 + 0.4 * exp(-di / 0.12), refractory: 120 ms}   # di is the time since its last exit
      accessory: {from: left_free_wall, to: left_atrium, delay: 30 ms, refractory: 200 ms, retrograde: false}
  stimuli:
    premature: {site: {type: point, at: [-59 mm, 0, 19 mm]}, start: = 0.02 + coupling}
  probes:
    apex: {at: [0, 0, -77 mm]}

output:
  fields: {every: 40 ms}

expect:
  - {result: reentry.sustained, min: 1, max: 1, source: The loop takes longer than any part of it is refractory}
