#pragma once

#include <optional>
#include <string>

namespace lockstep {

/// The cores that this process may use, by its affinity, its container's quota and OMP_NUM_THREADS.
int usable_cores();

/// The bytes of main memory that can be had without swapping, within a container's or a batch job's limit.
double available_memory();

std::string processor_name();

struct Gpu {
    std::string name;
    int capability = 0; ///< 90 for compute capability 9.0
    double memory = 0;
    double free_memory = 0;
};

struct GpuSearch {
    std::optional<Gpu> gpu;
    std::string why_none;
};

/// The first visible GPU, if this build can run on it.
GpuSearch find_gpu();

} // namespace lockstep
