#pragma once

#include "physics/neurons/setup/setup.hpp"

namespace lockstep::neurons {

std::unique_ptr<Simulation> start_simulation(const Setup& setup, const Execution& execution);

} // namespace lockstep::neurons
