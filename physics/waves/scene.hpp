#pragma once

#include "engine/model/problem.hpp"
#include "physics/waves/probes.hpp"

namespace lockstep::waves {

/// A checked scenario, as a simulation needs it.
struct Scene {
    Settings settings;
    RunSettings run;
    Geometry geometry;
    Setup setup;
    std::vector<TransectPoints> transects;
};

std::unique_ptr<Simulation> start_simulation(const Scene& scene, const Execution& execution);

} // namespace lockstep::waves
