#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace lockstep {

/// What a process has of a machine on which there are several ranks.
struct MachineShare {
    int place = 0; ///< among them
    int ranks = 1;
    int cores = 0; ///< 0 for all that it may use
    int runs = 1;  ///< that it has on its GPU at once
};

/// That of this process. It is set while nothing runs.
MachineShare& machine_share();

/// The cores that this process may use, by its affinity, its container's quota, its share and OMP_NUM_THREADS.
int usable_cores();

/// The bytes of main memory that can be had without swapping, within a container's or a batch job's limit.
double available_memory();

std::string processor_name();

struct Gpu {
    std::string name;
    int capability = 0; ///< 90 for compute capability 9.0
    double memory = 0;
    double free_memory = 0;
    std::uint64_t identity = 0; ///< the same for all processes that use it
};

struct GpuSearch {
    std::optional<Gpu> gpu;
    std::string why_none;
    bool is_full = false; ///< there is one, with no memory free to start on it
};

/// Whether `find_gpu` might find one. This is quick, where that takes a third of a second the first time.
bool has_gpu_driver();

/// What `find_gpu` would find, in a tenth of its time, where that is plain: one whole GPU that this build is for.
std::optional<Gpu> glance_at_gpu();

inline constexpr int most_runs_on_gpu = 16;

/// Lets so many run side by side. It must come before the first `find_gpu`, and before any other thread.
void prepare_for_many_runs();

/// The process's GPU, if this build can run on it. The ranks of a machine take the visible ones in turn.
GpuSearch find_gpu();

} // namespace lockstep
