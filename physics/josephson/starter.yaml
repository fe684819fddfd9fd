# The usual switching experiment: the bias rises until thermal noise throws the junction out of its well.
# `lockstep describe josephson` lists every key and result.
title: Switching currents of a Josephson junction
physics: josephson

parameters:
  temperature: 4.2 K    # try --set "parameters.temperature=2 K"

model:
  junction:
    critical_current: 10 uA
    resistance: 60 ohm
    capacitance: 0.3 pF # 0 is overdamped
    temperature: = temperature
  bias: {current: 7 uA, ramp: 50 A/s}
  trajectories: 2048    # the error bars fall with the root of this
  experiment:           # or retrapping, iv or detection
    type: escape        # for a laboratory's slow ramp, add `method: forward_flux` and leave out traces
  traces: 2             # these trajectories are written as series
  # scan: {junction.resistance: [30 ohm, 60 ohm, 120 ohm]}
