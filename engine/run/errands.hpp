#pragma once

#include <functional>
#include <optional>
#include <string>

namespace lockstep {

/// Jobs that need one worker each, such as the rows of a sweep.
struct Errands {
    /// Does one, and reports how it went. It must not throw. The workers of a process are numbered from 0.
    std::function<std::string(std::size_t job, int worker)> work;

    // These two are called in the first process, one at a time, but on any of its threads.
    std::function<std::optional<std::size_t>()> next;
    std::function<void(std::size_t job, const std::string& report)> take;
};

} // namespace lockstep
