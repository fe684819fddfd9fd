#pragma once

#include "physics/beams/setup/setup.hpp"

namespace lockstep::beams {

std::unique_ptr<Simulation> start_simulation(const Setup& setup, const Execution& execution);

} // namespace lockstep::beams
