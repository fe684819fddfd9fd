#pragma once

#include "engine/scenario/reading.hpp"

namespace lockstep {

/// The value in dBm of a formula for a power. A parameter keeps its kind of unit, so the formula may give watts or dBm;
/// which it is shows in how it follows the parameters that are in watts. Throws an InputError if it is neither.
double power_level_of(const std::string& formula, const Node& document, const Scope& parameters);

} // namespace lockstep
