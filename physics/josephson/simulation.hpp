#pragma once

#include "physics/josephson/setup/setup.hpp"

namespace lockstep::josephson {

/// `expected_steps`, of all trajectories together, serves only to show progress. It is 0 if it is not known.
std::unique_ptr<Simulation> start_simulation(const Setup& setup, double expected_steps, const Execution& execution);

} // namespace lockstep::josephson
