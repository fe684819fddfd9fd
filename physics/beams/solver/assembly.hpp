#pragma once

#include "physics/beams/setup/setup.hpp"
#include "physics/beams/solver/stepper.hpp"

namespace lockstep::beams {

/// Puts the ring and the initial beam on a back end, with room for so many samples.
Machine assemble(const Setup& setup, Stepper& stepper, std::int64_t samples);

/// Saves or restores all that a turn changes.
void machine_state(Archive& archive, const Machine& machine, const Stepper& stepper, const RunSettings& run);

} // namespace lockstep::beams
