#pragma once

#include "engine/compute/cpu.hpp"

#include <future>

namespace lockstep {

/// Starts `work` on a thread of its own if `cpu` has several, and else leaves it until its result is asked for.
template <class Work>
[[nodiscard]] auto meanwhile(const Cpu& cpu, Work work) {
    return std::async(cpu.threads() > 1 ? std::launch::async | std::launch::deferred : std::launch::deferred,
                      std::move(work));
}

} // namespace lockstep
