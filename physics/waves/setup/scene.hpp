#pragma once

#include "engine/model/problem.hpp"
#include "physics/waves/setup/probes.hpp"

namespace lockstep::waves {

/// A checked scenario, as a simulation needs it.
struct Scene {
    Settings settings;
    RunSettings run;
    Geometry geometry;
    Setup setup;
    std::vector<TransectPoints> transects;
};

} // namespace lockstep::waves
