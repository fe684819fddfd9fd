#pragma once

#include "tests/support/support.hpp"

namespace lockstep::test {

/// One bunch with no radiation and no wake.
inline constexpr const char* plain_ring = R"(
physics: beams
time: {steps: 40}
model:
  ring: {energy: 3 GeV, circumference: 299.792458 m, harmonic_number: 500, momentum_compaction: 2e-4, energy_loss: 500 keV,
         tune: [20.21, 9.37], beta: [9 m, 4 m]}
  rf:
    main: {type: ideal, voltage: 2 MV}
  beam: {current: 1 mA, particles_per_bunch: 4000, emittance: [1 nm, 1 nm], energy_spread: 1e-3}
  analysis: {from: 0 steps}
output: {series: {every: 1 steps}, fields: {every: 1000 steps}}
)";

inline constexpr double plain_period = 1.0000000145e-6;
inline const std::string point_bunches = "model.beam.particles_per_bunch=1";

/// The places of some columns in the table of bunches.
enum BunchColumn : std::uint8_t {
    mean_x = 2,
    mean_xp,
    mean_y,
    mean_yp,
    mean_tau,
    mean_delta,
    rms_x,
    rms_xp,
    charge = 14
};

inline std::vector<double> column_of(const Outcome& outcome, BunchColumn column) {
    return std::get<std::vector<double>>(outcome.tables.at("bunches").at(column));
}

} // namespace lockstep::test
