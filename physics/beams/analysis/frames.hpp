#pragma once

#include "engine/model/sink.hpp"
#include "physics/beams/setup/setup.hpp"
#include "physics/beams/solver/stepper.hpp"

namespace lockstep::beams {

/// How many particles of each bunch a frame has.
inline std::int64_t shown_per_bunch(const Setup& setup) {
    return std::clamp<std::int64_t>(100'000 / setup.bunches(), 1, setup.particles());
}

/// The first particles of each bunch. One that is lost stands at the origin, and its values are NaN.
/// All ranks call it, and the first gets the particles.
Frame frame_of(const Machine& machine, const Stepper& stepper, const Setup& setup, std::int64_t turn);

} // namespace lockstep::beams
