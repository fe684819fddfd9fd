#pragma once

#include "engine/compute/ceilings.hpp"
#include "engine/model/store.hpp"

namespace lockstep {

/// One timed run of a module's benchmark.
struct Measurement {
    std::string benchmark;
    std::string items_name;
    Summary summary;
    Ceilings ceilings;
    double items = 0;
    double target = 0;           ///< in items times steps per second; 0 if there is none
    double share_of_ceiling = 0; ///< the least time that the method allows on this hardware, over the time taken

    [[nodiscard]] bool is_right() const { return summary.meets_expectations(); }
};

/// One benchmark on one rank and on many. The speeds are in `unit`.
struct Scaling {
    std::string name;
    std::string unit;
    Execution execution;
    double alone = 0;
    double side_by_side = 0; ///< of the slowest rank, while each has the whole benchmark to itself
    double together = 0;
    double bytes_alone = 0; ///< on the back end
    double bytes_of_largest_rank = 0;
    bool is_right = false; ///< the results are those of one rank, and meet their expectations

    [[nodiscard]] double efficiency() const { return together / (alone * execution.ranks.count); }

    /// What is left of a rank's speed when all are busy, though they exchange nothing.
    [[nodiscard]] double ceiling() const { return side_by_side / alone; }
};

} // namespace lockstep
