#pragma once

#include "cli/commands.hpp"
#include "engine/run/sweep.hpp"
#include "output/layout.hpp"

namespace lockstep::cli {

/// Runs the rows that a sweep's folder lacks, or those of one shard, and keeps its table up to date. All ranks call it.
/// The first has made the folder by then, and holds it.
int run_missing_rows(const Sweep& sweep, const SweepLayout& layout, const Options& options);

} // namespace lockstep::cli
