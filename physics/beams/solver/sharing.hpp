#pragma once

#include "engine/compute/division.hpp"
#include "physics/beams/solver/stepper.hpp"

/// Each rank tracks some neighbouring bunches. All follow the phasors round the whole ring.
namespace lockstep::beams {

struct BunchRange {
    int first = 0;
    int count = 0;
};

/// With more ranks than bunches, each spare one repeats the last bunch.
BunchRange bunches_of(int rank, int ranks, int bunches);

/// Of an array with `width` values for each bunch.
Division by_bunches(const Ranks& ranks, int bunches, std::size_t width);

/// Gives every rank each bunch's moments, and what it adds to each pole.
void exchange_bunches(const Machine& machine, const Stepper& stepper, const Ranks& ranks);

} // namespace lockstep::beams
