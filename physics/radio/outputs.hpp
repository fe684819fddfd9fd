#pragma once

#include "engine/model/outputs.hpp"
#include "physics/radio/settings.hpp"

namespace lockstep::radio {

Outputs outputs_of(const Settings& settings);

/// All that a run may give back.
Outputs possible_outputs();

} // namespace lockstep::radio
