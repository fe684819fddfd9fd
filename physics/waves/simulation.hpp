#pragma once

#include "physics/waves/setup/scene.hpp"

namespace lockstep::waves {

std::unique_ptr<Simulation> start_simulation(const Scene& scene, const Execution& execution);

} // namespace lockstep::waves
