#pragma once

#include "engine/model/problem.hpp"

namespace lockstep {

/// Where and how the user wants a run to be.
struct Request {
    std::optional<Backend> backend; ///< none for the GPU if it can be used, and else the CPU
    int threads = 0;                ///< 0 for all usable cores
    bool arrays = true;             ///< false to make no fields and no tables, whatever the scenario says
    Ranks ranks{};                  ///< that share the one run
    bool waits_for_gpu = false;     ///< a GPU that is too full is a failure, and no reason to take the CPU
    int refinement = 1;             ///< as in `RunSettings`
};

/// The threads of one rank.
int threads_for(const Request& request);

/// Where it will be.
struct Placement {
    Execution execution;
    std::string device;
    std::string reason;
    Memory memory;
};

/// Throws a RunFailure, with the size needed, if the run fits nowhere that it may be. Ranks call this
/// together, and all get the same back end.
Placement place(const Problem& problem, const RunSettings& settings, const Request& request);

} // namespace lockstep
