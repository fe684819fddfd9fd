#pragma once

#include "engine/model/module.hpp"

namespace lockstep::beams {

/// Ensembles of noisy Josephson junctions, and what a laboratory measures on them.
Module module();

} // namespace lockstep::beams
