#pragma once

#include "physics/waves/setup/basin.hpp"

namespace lockstep::waves {

/// The even points of a transect.
struct TransectPoints {
    std::string name;
    std::optional<double> time;
    std::vector<double> distances;
    std::vector<Probe> probes;
    std::vector<int> cells; ///< that hold the points
};

std::vector<Probe> place_gauges(const Settings& settings, const Geometry& geometry, Reading& reading);
std::vector<TransectPoints> place_transects(const Settings& settings, const Geometry& geometry, Reading& reading);

} // namespace lockstep::waves
