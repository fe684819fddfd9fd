#include "engine/compute/ceilings.hpp"
#include "engine/compute/cpu.hpp"

#include <array>
#include <cmath>
#include <cstring>
#include <numeric>

namespace lockstep {
namespace {

double copy_rate(Cpu& cpu) {
    constexpr std::size_t piece = 4 << 20;
    constexpr int pieces = 128; // together far larger than a cache
    char* from = cpu.allocate<char>(piece * pieces);
    char* to = cpu.allocate<char>(piece * pieces);
    cpu.for_each_task(pieces, [&](int task, int) { std::memset(from + task * piece, task + 1, piece); });
    const auto copy = [&](int task, int) { std::memcpy(to + task * piece, from + task * piece, piece); };
    return 2.0 * piece * pieces / best_seconds([&] { cpu.for_each_task(pieces, copy); });
}

template <class Real>
double multiply_add_rate(Cpu& cpu) {
    constexpr int chains = 384 / sizeof(Real); // enough to fill the pipelines, and few enough to stay in registers
    constexpr int rounds = 4'000'000;
    Real* results = cpu.allocate<Real>(cpu.threads());
    const auto work = [&](int task, int) {
        std::array<Real, chains> values{};
        std::iota(values.begin(), values.end(), results[task]);
        for (int round = 0; round < rounds; ++round) {
#pragma GCC unroll 96
            for (Real& value : values) {
                value = std::fma(value, Real(0.999), Real(0.001));
            }
        }
        results[task] = std::accumulate(values.begin(), values.end(), Real(0));
    };
    return 2.0 * chains * rounds * cpu.threads() / best_seconds([&] { cpu.for_each_task(cpu.threads(), work); });
}

double launch_cost(const Cpu& cpu) {
    constexpr int launches = 1000;
    const auto launch_all = [&] {
        for (int launch = 0; launch < launches; ++launch) {
            cpu.for_each_task(cpu.threads(), [](int, int) {});
        }
    };
    return best_seconds(launch_all) / launches;
}

} // namespace

Ceilings measure_cpu_ceilings(Precision precision, int threads) {
    Cpu cpu(threads);
    const bool single = precision == Precision::float32;
    return {copy_rate(cpu), single ? multiply_add_rate<float>(cpu) : multiply_add_rate<double>(cpu), launch_cost(cpu)};
}

} // namespace lockstep
