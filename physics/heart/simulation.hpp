#pragma once

#include "physics/heart/setup/setup.hpp"

namespace lockstep::heart {

std::unique_ptr<Simulation> start_simulation(const Setup& setup, const Execution& execution);

} // namespace lockstep::heart
