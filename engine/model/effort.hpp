#pragma once

#include <algorithm>

namespace lockstep {

/// Roughly how long a run steps, within a factor of three or so. It chooses the back end under `auto`, and how many
/// rows of a sweep run at once. It is worked out from the scenario and never timed, so the choice is always the same.
struct Effort {
    double core_seconds = 0; ///< on one core
    double width = 1;        ///< the most that any number of threads can gain
    double gpu_seconds = 0;  ///< if it could fill a GPU
    double gpu_latency = 0;  ///< what its steps wait there, however small they are

    [[nodiscard]] double on_cpu(int threads) const { return core_seconds * (1 + (threads - 1) / width) / threads; }
    [[nodiscard]] double on_gpu() const { return gpu_seconds + gpu_latency; }
};

/// A module's speed, from docs/performance.md.
struct Pace {
    double core_rate = 2e7; ///< work a second
    double gpu_rate = 2e10;
    double gpu_step = 10e-6; ///< the seconds of a step with no work

    /// Of so much work, spread over steps at which all threads meet.
    [[nodiscard]] Effort effort(double work, double steps) const {
        constexpr double worth_a_thread = 250e-6; // the seconds of a step that make up for a meeting
        const double seconds = work / core_rate;
        return {seconds, std::max(1.0, seconds / std::max(steps, 1.0) / worth_a_thread), work / gpu_rate,
                steps * gpu_step};
    }
};

} // namespace lockstep
