#pragma once

#include "engine/model/archive.hpp"
#include "physics/neurons/solver/assembly.hpp"

namespace lockstep::neurons {

/// Saves or restores all that a step changes: neurons, tallies, weights on their way, histories and plastic weights.
/// The wiring is made again from the seed.
void network_state(Archive& archive, const Setup& setup, const Assembly& assembly, const AnyBackend& backend);

} // namespace lockstep::neurons
