#pragma once

#include "engine/model/sink.hpp"
#include "engine/model/variables.hpp"
#include "physics/granular/analysis/solid_surveyor.hpp"
#include "physics/granular/analysis/surveyor.hpp"

namespace lockstep::granular {

Variables series_of_all();
Variables series_of_group(bool is_single);
Variables series_of_wall();
Variables series_of_probe();
Variables series_of_contacts();
Variables series_of_solid(const SolidSettings& solid);

/// The state at one time, with the forces as means since the last sample.
struct Sample {
    Census census;
    std::vector<Wall> walls;
    std::vector<WallLoad> loads; ///< on the walls, on the solids, and of the supports
    std::vector<Point> forces;   ///< on each group that is a single grain
    std::vector<bool> has_group; ///< it has been added, and not removed
    double removed_mass = 0;
    std::vector<SolidCensus> solids{};
    std::vector<double> bed_levels{}; ///< when each was lowered
};

/// Puts new values into a row of all series. What is absent keeps those that it has.
void update_series(std::vector<double>& row, const Setup& setup, const Sample& sample);

/// Of the first `count` grains of a group.
Curve passing_curve(const Group& group, int count);

} // namespace lockstep::granular
