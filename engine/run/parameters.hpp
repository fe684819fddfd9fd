#pragma once

#include "engine/scenario/reading.hpp"

namespace lockstep {

/// Gives formulas the entries of the map `parameters`.
void read_parameters(Node& node, Reading& reading);

/// Reads `parameters` alone.
void define_parameters(Reading& reading);

} // namespace lockstep
