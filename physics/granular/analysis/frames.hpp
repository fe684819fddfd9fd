#pragma once

#include "engine/model/sink.hpp"
#include "physics/granular/analysis/surveyor.hpp"

namespace lockstep::granular {

Frame frame_of(const Setup& setup, const Solver& solver, const Surveyor& surveyor, double time);

/// About how many bytes a frame takes, with so many grains.
double frame_bytes(const Setup& setup, double grains);

// What the parts of a frame share.

template <class T>
void append(std::vector<T>& values, const Point& vector) {
    values.insert(values.end(), {T(vector.x), T(vector.y), T(vector.z)});
}

void add_solids(Frame& frame, const Setup& setup, const Solver& solver);

} // namespace lockstep::granular
