#pragma once

#include "engine/model/outputs.hpp"
#include "physics/josephson/setup/scan.hpp"

namespace lockstep::josephson {

inline constexpr int highest_shapiro_step = 8;

/// What the names of a ramp's results start with.
std::string name_of_switching(const Settings& settings);

bool has_events(const Settings& settings);
bool has_barrier(const Settings& settings);

/// The curves and fields that the points of a scan make together.
Outputs outputs_over(const Scan& scan);

Outputs outputs_of(const Scan& scan);

/// Of any run, for its description.
Outputs possible_outputs();

} // namespace lockstep::josephson
