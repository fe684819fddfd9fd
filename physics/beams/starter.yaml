# Eight bunches in a light source. The wall of the pipe drives them up and down, faster than radiation damps them.
# `lockstep describe beams` lists every key and result.
title: Resistive-wall instability of a storage ring
physics: beams

parameters:
  current: 40 mA          # try --set "parameters.current=10 mA"

time: {steps: 1500}       # turns

model:
  ring:
    energy: 3 GeV
    circumference: 528 m
    harmonic_number: 176
    momentum_compaction: 3.06e-4
    energy_loss: 364 keV
    tune: [42.2, 16.8]
    beta: [9 m, 4 m]
  radiation: {damping_time: [16 ms, 29 ms, 25 ms], emittance: [330 pm, 8 pm], energy_spread: 7.7e-4}
  rf:
    main: {type: ideal, voltage: 1.4 MV}     # or driven, with beam loading; add a passive or flat_potential one
  wakes:                                     # or resonator, wake_table, impedance_table
    pipe: {type: resistive_wall, length: 528 m, radius: 11 mm, conductivity: 5.8e7 S/m}
  feedback:
    horizontal: {type: damper, plane: x, damping_time: 4 ms}
  beam:
    current: = current
    fill: {type: uniform, spacing: 22}
    particles_per_bunch: 2000                # with 1, each bunch is a point
    offset:                                  # a rate can only be fitted in a plane that moves
      x: {amplitude: 100 um, mode: 5}
      y: {amplitude: 50 um, mode: 7}
      z: {amplitude: 10 ps}
