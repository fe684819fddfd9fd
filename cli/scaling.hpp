#pragma once

#include "cli/commands.hpp"

namespace lockstep::cli {

/// `bench` on several ranks: how much faster they are than one, for a sweep and for each module that divides a run.
int bench_scaling(const Options& options);

} // namespace lockstep::cli
