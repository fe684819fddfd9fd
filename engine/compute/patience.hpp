#pragma once

#include "engine/compute/stopwatch.hpp"

#include <algorithm>
#include <thread>

namespace lockstep {

/// Waits until `is_ready()`. It spins at first, and later sleeps for a hundredth of the time so far, so that a rank
/// which waits for long leaves its core to others.
template <class IsReady>
void wait_until(const IsReady& is_ready) {
    constexpr double seconds_spinning = 50e-6;
    constexpr double seconds_awake = 5e-3;
    constexpr double longest_sleep = 10e-3;
    const Stopwatch watch;
    while (!is_ready()) {
        if (const double waited = watch.seconds(); waited > seconds_awake) {
            std::this_thread::sleep_for(std::chrono::duration<double>(std::min(waited / 100, longest_sleep)));
        } else if (waited > seconds_spinning) {
            std::this_thread::yield();
        }
    }
}

} // namespace lockstep
