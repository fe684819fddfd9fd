#pragma once

#include "engine/compute/machine.hpp"
#include "engine/model/problem.hpp"

namespace lockstep {

/// Where and how the user wants a run to be.
struct Request {
    std::optional<Backend> backend;       ///< none for the GPU if it can be used and would gain, else the CPU
    int threads = 0;                      ///< 0 for all usable cores
    bool arrays = true;                   ///< false to make no fields and no tables, whatever the scenario says
    Ranks ranks{};                        ///< that share the one run
    bool waits_for_gpu = false;           ///< a GPU that is too full is a failure, and no reason to take the CPU
    int refinement = 1;                   ///< as in `RunSettings`
    bool prefers_gpu = false;             ///< with no back end given, even where it would gain nothing
    double most_memory = maths::infinity; ///< of the host or the GPU, if that is less than is free
    bool only_looks = false;              ///< nothing will run, so a GPU need not be started
};

/// What it takes to start a GPU and to let go of it, in seconds.
inline constexpr double gpu_start = 0.4;

/// The bytes of a GPU that a run needs beside its arrays: kernels and graphs, and a remainder that counts as free but
/// cannot be had.
inline constexpr double gpu_reserve = 64 << 20;

inline constexpr const char* no_gain_on_gpu = "because it is too small to gain from a GPU";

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

GpuSearch find_gpu(const Request& request);

/// Whether the choice of a back end is open, and rests on the problem's effort.
bool is_weighed(const Request& request);

bool gains_from_gpu(const Effort& effort, int threads);

/// On the CPU, with no look at the GPU and no test of the memory.
Placement place_on_cpu(const Problem& problem, const RunSettings& settings, const Request& request);

/// Throws the RunFailure of a run that was asked to be on the GPU.
[[noreturn]] void refuse_gpu(const std::string& why_not);

/// Moves a run to the GPU if that can take it, or else notes why not. Throws a RunFailure if it had to be there.
void try_gpu(Placement& placement, const Problem& problem, const RunSettings& settings, const Request& request);

} // namespace lockstep
