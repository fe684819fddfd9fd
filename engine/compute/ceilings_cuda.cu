#include "engine/compute/ceilings.hpp"
#include "engine/compute/cuda.cuh"

#include <array>

namespace lockstep {
namespace {

/// The time of one pass of `work`, replayed as a graph.
template <class Work>
double seconds_per_pass(Cuda& gpu, const Work& work) {
    constexpr int passes = 10;
    const auto replay = [&] {
        gpu.repeat(passes, nullptr, work);
        gpu.wait();
    };
    return best_seconds(replay) / passes;
}

double copy_rate() {
    constexpr int count = 1 << 25;
    Cuda gpu;
    auto* from = gpu.allocate<uint4>(count);
    auto* to = gpu.allocate<uint4>(count);
    gpu.for_each(count, [=] __device__(int index) { from[index] = make_uint4(index, ~index, 3 * index, 7 * index); });
    const auto copy = [=] __device__(int index) { to[index] = from[index]; };
    return 2.0 * count * sizeof(uint4) / seconds_per_pass(gpu, [&] { gpu.for_each(count, copy); });
}

template <class Real>
double multiply_add_rate() {
    constexpr int count = 1 << 21;
    constexpr int rounds = 2048;
    Cuda gpu;
    auto* results = gpu.allocate<Real>(count);
    const auto work = [=] __device__(int index) {
        const Real start = results[index];
        std::array<Real, 4> chains{start, start + 1, start + 2, start + 3};
#pragma unroll 64
        for (int round = 0; round < rounds; ++round) {
            for (Real& value : chains) {
                value = maths::fma(value, Real(0.999), Real(0.001));
            }
        }
        results[index] = chains[0] + chains[1] + chains[2] + chains[3];
    };
    return 8.0 * rounds * count / seconds_per_pass(gpu, [&] { gpu.for_each(count, work); });
}

double launch_cost() {
    constexpr int launches = 200;
    Cuda gpu;
    const auto nothing = [] __device__(int) {};
    const auto launch_all = [&] {
        for (int launch = 0; launch < launches; ++launch) {
            gpu.for_each(1, nothing);
        }
    };
    return seconds_per_pass(gpu, launch_all) / launches;
}

} // namespace

Ceilings measure_gpu_ceilings(Precision precision) {
    const bool single = precision == Precision::float32;
    return {copy_rate(), single ? multiply_add_rate<float>() : multiply_add_rate<double>(), launch_cost()};
}

} // namespace lockstep
