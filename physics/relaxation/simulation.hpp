#pragma once

#include "physics/relaxation/setup/structure.hpp"

namespace lockstep::relaxation {

std::unique_ptr<Simulation> start_simulation(const Structure& structure, const Execution& execution);

} // namespace lockstep::relaxation
