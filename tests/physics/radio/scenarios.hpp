#pragma once

#include "tests/support/support.hpp"

namespace lockstep::test {

/// One mast among steep hills, at coordinates that a float cannot hold.
inline constexpr const char* hills = R"(
physics: radio
model:
  terrain:
    x: [500 km, 512 km]
    y: [5000 km, 5009 km]
    resolution: 100 m
    height: = 500 + 150 * sin(x / 900 + sin(y / 1300)) * cos(y / 700) + 25 * sin((x - y) / 210)
  propagation: {type: p1812}
  antennas:
    panel: {type: sector, gain: 16 dBi, horizontal_beamwidth: 65 deg, vertical_beamwidth: 10 deg}
  transmitter_defaults: {height: 30 m, frequency: 800 MHz, power: 20 W}
  transmitters:
    mast: {at: [503.13 km, 5004.27 km]}
  receiver: {bandwidth: 1 MHz}
)";

} // namespace lockstep::test
