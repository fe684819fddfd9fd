#pragma once

#include "engine/model/module.hpp"

namespace lockstep::walk {

/// Particles that diffuse along a line: the worked example of docs/adding-a-module.md.
Module module();

} // namespace lockstep::walk
