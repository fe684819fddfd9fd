#pragma once

#include "engine/model/module.hpp"

namespace lockstep::beams {

/// Bunches of particles in a storage ring, with their wakes, beam loading and feedback.
Module module();

} // namespace lockstep::beams
