#pragma once

#include "engine/run/plan.hpp"

namespace lockstep {

/// What one row of a sweep asks of the machine.
struct RowNeeds {
    Effort effort;
    Memory on_cpu;
    Memory on_gpu;
    Precision precision = Precision::float32;
};

RowNeeds needs_of(const Plan& plan);

/// How many rows run at once.
struct Schedule {
    int jobs = 1;
    double seconds = 0; ///< roughly, for all
};

/// The fewest rows at once that are about as fast as any number, within so many cores and bytes.
Schedule schedule_on_cpu(const std::vector<RowNeeds>& rows, int cores, double memory);

/// Each row has a stream, a share of the GPU, and a core for its files.
Schedule schedule_on_gpu(const std::vector<RowNeeds>& rows, int cores, const Memory& free);

} // namespace lockstep
