#pragma once

#include "engine/compute/execution.hpp"
#include "engine/compute/stopwatch.hpp"

#include <algorithm>

namespace lockstep {

/// The most that the hardware can do, as measured.
struct Ceilings {
    double bytes_per_second = 0;      ///< of a large copy, read plus written
    double operations_per_second = 0; ///< of fused multiply-adds, each counted as two
    double seconds_per_launch = 0;    ///< of a graph node, or of a parallel loop with nothing to do
};

Ceilings measure_cpu_ceilings(Precision precision, int threads);
Ceilings measure_gpu_ceilings(Precision precision);

/// The shortest of a few runs, which is the one least disturbed.
template <class Work>
double best_seconds(const Work& work) {
    double best = 1e30;
    for (int attempt = 0; attempt < 5; ++attempt) {
        const Stopwatch watch;
        work();
        best = std::min(best, watch.seconds());
    }
    return best;
}

} // namespace lockstep
