#pragma once

#include "physics/granular/solver/solver.hpp"

/// What a stage may start with that does not fit a solid.
namespace lockstep::granular {

/// For each solid and then each of its planes, how deep a node is in that; 0 if either is absent.
std::vector<double> depths_in_planes(const Setup& setup, const Solver& solver);

/// Of solids that are deeper in a plane than they were, and of grains inside solids.
std::vector<std::string> misfits(const Setup& setup, const Solver& solver, const std::vector<double>& depths_before);

} // namespace lockstep::granular
