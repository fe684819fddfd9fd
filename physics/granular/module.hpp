#pragma once

#include "engine/model/module.hpp"

namespace lockstep::granular {

/// Grains and walls, by the discrete element method.
Module module();

} // namespace lockstep::granular
