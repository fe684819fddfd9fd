#pragma once

#include "physics/granular/setup/setup.hpp"

namespace lockstep::granular {

/// How far a wall or a solid can move straight down until the gap to the nearest grain is left: 0 if it is that near
/// already. Throws a RunFailure if it would never come so near.
double drop_for(const Lowering& lowering, const Setup& setup, const Surroundings& surroundings);

} // namespace lockstep::granular
