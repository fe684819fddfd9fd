#pragma once

#include "cli/commands.hpp"
#include "engine/run/sweep.hpp"
#include "engine/run/sweep_schedule.hpp"
#include "output/layout.hpp"

namespace lockstep::cli {

struct CheckedSweep {
    SweepRecord record;
    double disk = 0; ///< of all rows
    std::vector<RowNeeds> needs;

    [[nodiscard]] Memory most_memory(Backend backend) const;
};

/// Checks every row, and prints each of their warnings once.
CheckedSweep check_sweep(Sweep& sweep, const Request& request);

int run_sweep(Sweep sweep, const SweepLayout& layout, const Options& options);
int resume_sweep(const Options& options);

} // namespace lockstep::cli
