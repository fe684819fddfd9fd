#pragma once

#include "engine/model/sink.hpp"
#include "physics/granular/analysis/surveyor.hpp"

namespace lockstep::granular {

Frame frame_of(const Setup& setup, const Solver& solver, const Surveyor& surveyor, double time);

/// About how many bytes a frame takes, with so many grains.
double frame_bytes(const Setup& setup, double grains);

} // namespace lockstep::granular
