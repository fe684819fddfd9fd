#pragma once

#include "engine/model/module.hpp"

namespace lockstep::waves {

/// Coastal waves, one by one: the Serre-Green-Naghdi equations with breaking and a moving shoreline.
Module module();

} // namespace lockstep::waves
