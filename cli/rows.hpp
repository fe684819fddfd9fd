#pragma once

#include "cli/commands.hpp"
#include "engine/run/sweep.hpp"
#include "engine/run/sweep_schedule.hpp"
#include "output/layout.hpp"

namespace lockstep::cli {

/// Runs the rows that a sweep's folder lacks, or those of one shard, and keeps its table up to date. All ranks call it.
/// The first has made the folder by then, and holds it. `needs` has those of all rows, if they have just been checked.
int run_missing_rows(const Sweep& sweep, const SweepLayout& layout, const std::vector<RowNeeds>& needs,
                     const Options& options);

} // namespace lockstep::cli
