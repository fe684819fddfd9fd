#pragma once

#include "engine/model/module.hpp"

namespace lockstep::relaxation {

/// Cable and membrane structures, by dynamic relaxation.
Module module();

} // namespace lockstep::relaxation
