#pragma once

#include "engine/model/outputs.hpp"
#include "physics/granular/settings.hpp"

namespace lockstep::granular {

Outputs outputs_of(const Settings& settings);

/// With NAME for each name.
Outputs possible_outputs();

} // namespace lockstep::granular
