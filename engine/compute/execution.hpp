#pragma once

#include "engine/compute/ranks.hpp"

#include <cstddef>
#include <cstdint>

namespace lockstep {

enum class Backend : std::uint8_t { cpu, cuda };
enum class Precision : std::uint8_t { float32, float64 };

/// Where and how a simulation runs.
struct Execution {
    Backend backend = Backend::cpu;
    Precision precision = Precision::float32;
    int threads = 1; ///< of each rank
    Ranks ranks{};
};

#ifdef LOCKSTEP_WITH_CUDA
inline constexpr bool built_with_cuda = true;
#else
inline constexpr bool built_with_cuda = false;
#endif

constexpr const char* name_of(Backend backend) {
    return backend == Backend::cpu ? "cpu" : "cuda";
}

constexpr const char* name_of(Precision precision) {
    return precision == Precision::float32 ? "single" : "double";
}

constexpr std::size_t bytes_of(Precision precision) {
    return precision == Precision::float32 ? sizeof(float) : sizeof(double);
}

} // namespace lockstep
