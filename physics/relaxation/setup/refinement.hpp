#pragma once

#include "engine/model/refinement.hpp"
#include "physics/relaxation/settings.hpp"

namespace lockstep::relaxation {

/// Doubles `divisions`, `rings` and `segments`, where that leaves the structure and its loads the same.
Refinement refinement_of(const Settings& settings);

} // namespace lockstep::relaxation
