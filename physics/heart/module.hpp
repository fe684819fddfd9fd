#pragma once

#include "engine/model/module.hpp"

namespace lockstep::heart {

/// Electrical excitation of the heart, as a cellular automaton in continuous time.
Module module();

} // namespace lockstep::heart
