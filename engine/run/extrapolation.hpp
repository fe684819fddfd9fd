#pragma once

#include "engine/model/convergence.hpp"

namespace lockstep {

/// Richardson's extrapolation with the observed order, where the values allow it. `scatter` is the standard deviation
/// of each, and a change up to `rounding` counts as none. docs/convergence.md gives the rules.
Extrapolation extrapolate(const AtLevels& values, const AtLevels& scatter, double rounding);

} // namespace lockstep
