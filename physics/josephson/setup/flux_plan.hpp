#pragma once

#include "physics/josephson/setup/checks.hpp"

/// Where and how forward flux is run.
namespace lockstep::josephson {

inline constexpr int replicas = 16;

/// The biases at which it is run: the constant one, or five along a ramp. None if it cannot be used, with the reason.
std::vector<double> flux_biases(const Point& point, Complaints& complaints);

/// Gives an ensemble, which has its bias and its stop, its start and its levels.
void set_flux_levels(Ensemble& ensemble, const Point& point, Complaints& complaints);

} // namespace lockstep::josephson
