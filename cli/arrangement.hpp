#pragma once

#include "cli/commands.hpp"
#include "engine/run/sweep_schedule.hpp"

namespace lockstep::cli {

/// How one machine runs the rows of a sweep.
struct Arrangement {
    Request request; ///< of each row
    Placement placement;
    int jobs = 1;

    [[nodiscard]] bool shares_gpu() const { return jobs > 1 && placement.execution.backend == Backend::cuda; }

    /// For the terminal.
    [[nodiscard]] std::string line() const;
};

/// How many rows may be read at once.
int threads_to_read(const Request& request);

/// The back end is chosen for all of `rows`, so that shards agree on it, and the rest for the `own` ones.
Arrangement arrange(const std::vector<RowNeeds>& rows, const std::vector<RowNeeds>& own, const Request& request,
                    int jobs);

} // namespace lockstep::cli
