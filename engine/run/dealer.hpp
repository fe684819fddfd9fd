#pragma once

#include "engine/compute/ranks.hpp"

#include <functional>
#include <optional>
#include <string>

namespace lockstep {

/// Jobs that need one rank each, such as the rows of a sweep.
struct Errands {
    /// Does one, and reports how it went. It must not throw.
    std::function<std::string(std::size_t job)> work;

    // These two are called on the first rank, one at a time, but maybe on another thread while it works.
    std::function<std::optional<std::size_t>()> next;
    std::function<void(std::size_t job, const std::string& report)> take;
};

/// Hands jobs to the ranks, the first too, as they come free, until there are no more. A stop signal on any rank
/// reaches all, and so does an exception of `next` or `take`, which the first rank then throws.
void deal_out(const Ranks& ranks, const Errands& errands);

} // namespace lockstep
