#pragma once

#include "engine/model/problem.hpp"
#include "output/layout.hpp"

namespace lockstep {

/// About the most that a run's folder holds at any time, in bytes.
double disk_needed(const Outputs& outputs, const RunSettings& settings, const Estimate& estimate, const Memory& memory);

/// What a run in this folder may use: the free space, and that of the earlier run's files. The folder need not exist.
double disk_available(const Layout& layout);

} // namespace lockstep
