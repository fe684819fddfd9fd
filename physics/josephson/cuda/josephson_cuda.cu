// One trajectory for each thread, with its state in registers. A step moves no memory.
#include "engine/compute/cuda.cuh"
#include "engine/compute/warp.cuh"
#include "physics/josephson/solver/stepper.hpp"

namespace lockstep::josephson {
namespace {

constexpr unsigned threads_per_block = 128;

/// About 20 ms. Warps get unequal shares of a multiprocessor, so with a fixed number of blocks some would end early.
constexpr std::int64_t cycles_per_launch = 40'000'000;

/// The common cases have kernels of their own, which pay for no signal, gap or harmonic.
enum class Variant { plain, plain_with_marks, plain_with_levels, general, watched };

/// More blocks would leave too few registers, and six hide all latency.
constexpr int blocks_per_multiprocessor(Variant variant) {
    return variant == Variant::watched ? 2 : variant == Variant::general ? 4 : 6;
}

template <Variant Kind, bool Inertia>
__device__ __forceinline__ Features features_of(Features asked) {
    if (Kind == Variant::watched) {
        return asked;
    }
    if (Kind == Variant::general) {
        asked.inertia = Inertia;
        asked.marks = true;
        return asked;
    }
    return {.inertia = Inertia, .marks = Kind != Variant::plain, .levels = Kind == Variant::plain_with_levels};
}

template <class Real, Variant Kind, bool Inertia>
__global__ void __launch_bounds__(threads_per_block, blocks_per_multiprocessor(Kind))
    run_lanes(const __grid_constant__ Work work, const __grid_constant__ Watch watch) {
    const Features features = features_of<Kind, Inertia>(work.features);
    const int slot = int(blockIdx.x * blockDim.x + threadIdx.x);
    bool is_live = slot < work.waiting;
    bool may_refill = slot < work.refilling;
    Lane lane = is_live ? work.lanes[slot] : Lane();
    std::int64_t steps = 0;
    const std::int64_t start = clock64();
    for (int pass = 0;; ++pass) {
        if (!is_live && may_refill) {
            is_live = may_refill = refill<Real>(lane, work, features);
        }
        // The vote also brings the warp together again after a refill.
        const bool has_time = Kind == Variant::watched ? pass < work.blocks : clock64() - start < cycles_per_launch;
        if (!__any_sync(0xffffffff, is_live && has_time)) {
            break;
        }
        if (is_live) {
            const Lane before = lane;
            const Block<Real> block = next_block<Real>(lane, work, features);
            const Fate fate = end_block(lane, block, run_block(lane, block, work, features), work, features);
            if constexpr (Kind == Variant::watched) {
                observe<Real>(before, lane.step, fate, work, watch);
            }
            steps += lane.step - before.step;
            is_live = fate == Fate::open;
        }
    }
    if (is_live) {
        work.later_lanes[fetch_add(work.counters->live, 1)] = lane;
    }
    steps = reduce_block(steps, [](std::int64_t a, std::int64_t b) { return a + b; });
    if (threadIdx.x == 0) {
        fetch_add(work.counters->steps, steps);
    }
}

using Kernel = void (*)(Work, Watch);

template <class Real, bool Inertia>
Kernel kernel_for(const Features& features) {
    if (!features.thermal || features.harmonics || features.gap || features.driven) {
        return run_lanes<Real, Variant::general, Inertia>;
    }
    if (features.levels) {
        return run_lanes<Real, Variant::plain_with_levels, Inertia>;
    }
    return features.marks ? run_lanes<Real, Variant::plain_with_marks, Inertia>
                          : run_lanes<Real, Variant::plain, Inertia>;
}

template <class Real>
class CudaStepper final : public OnBackend<Cuda, Stepper> {
public:
    CudaStepper() : OnBackend(Cuda()) {}

    /// As many as the plain kernel keeps resident.
    [[nodiscard]] int capacity() const override {
        return backend_.multiprocessors() * blocks_per_multiprocessor(Variant::plain) * threads_per_block;
    }

    void run(const Work& work, const Watch& watch) override {
        const Kernel kernel = watch.active            ? run_lanes<Real, Variant::watched, true>
                              : work.features.inertia ? kernel_for<Real, true>(work.features)
                                                      : kernel_for<Real, false>(work.features);
        backend_.launch(kernel, {maths::parts_to_cover(unsigned(work.slots()), threads_per_block), threads_per_block},
                        work, watch);
    }
};

} // namespace

std::unique_ptr<Stepper> cuda_stepper(Precision precision) {
    return stepper_in<Stepper, CudaStepper>(precision);
}

} // namespace lockstep::josephson
