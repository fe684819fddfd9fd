# Swell comes in from the west, is focused by a shoal, and breaks on a beach.
# `lockstep describe waves` lists every key and result.
title: Swell breaking on a beach with a shoal
physics: waves

parameters:
  height: 1 m           # try --set "parameters.height=0.5 m"

time: {end: 60 s}

model:
  grid: {x: [0, 300 m], y: [0, 80 m], spacing: 2 m}
  bathymetry:           # or a raster: {file: bed.asc, unit: m}
    elevation: = max(-5, (x - 280) / 25) + 2 * exp(-((x - 170)^2 + (y - 30)^2) / 20^2)
  boundaries:           # sides that are not named are walls
    west: {type: sponge, width: 60 m}
  wavemakers:
    swell: {type: regular, x: 75 m, height: = height, period: 8 s}
  friction: {type: manning, n: 0.02}
  statistics: {from: 40 s} # averages start once the waves have arrived
  gauges:               # points that give series
    shoal: {at: [170 m, 30 m]}
  transects:            # lines that give curves
    beach: {from: [100 m, 30 m], to: [300 m, 30 m]}

measure:
  highest_wave: {max: transects.beach.wave_height}
