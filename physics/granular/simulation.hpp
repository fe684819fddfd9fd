#pragma once

#include "physics/granular/setup/setup.hpp"

namespace lockstep::granular {

std::unique_ptr<Simulation> start_simulation(const Setup& setup, const Execution& execution);

} // namespace lockstep::granular
