#pragma once

#include "tests/support/support.hpp"

namespace lockstep::test {

/// Forty voxels in a row, each crossed in 2 ms. It is refractory for 120 ms.
inline constexpr const char* cable = R"(
physics: heart
time: {end: 100 ms}
model:
  geometry: {type: box, size: [40 mm, 1 mm, 1 mm], spacing: 1 mm, tissue: muscle}
  tissues:
    muscle: {speed: 0.5 m/s, apd: 100 ms}
    scar: {}
  stimuli:
    left: {site: {type: point, at: [0, 0, 0]}}
  probes:
    middle: {at: [20.5 mm, 0, 0]}
    right: {at: [40 mm, 0, 0]}
output: {fields: {every: 1000 s}}
)";

/// The same as a square.
inline const std::string as_sheet = "model.geometry.size=[40 mm, 40 mm, 1 mm]";

} // namespace lockstep::test
