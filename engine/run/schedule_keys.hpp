#pragma once

#include "engine/model/problem.hpp"
#include "engine/scenario/keys.hpp"

namespace lockstep {

Shape time_shape();
Shape output_shape();

/// Reads `time` into the settings.
void read_time(const Timekeeping& timekeeping, RunSettings& settings, Reading& reading);

/// Reads `output` into the settings, which hold the end. Returns the wall-clock seconds between checkpoints.
double read_output(const Timekeeping& timekeeping, const Outputs& outputs, RunSettings& settings, Reading& reading);

} // namespace lockstep
