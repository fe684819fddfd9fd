// On the GPU a warp takes 32 grains through a step.
#include "engine/compute/cuda.cuh"
#include "engine/compute/grid_barrier.cuh"
#include "engine/compute/growing.hpp"
#include "physics/granular/cuda/solids.cuh"
#include "physics/granular/cuda/warp_contacts.cuh"
#include "physics/granular/solver/stepper.hpp"

namespace lockstep::granular {
namespace {

constexpr int threads = 128;
constexpr int warps = threads / warp_size;

template <class Real>
constexpr int blocks_of_multiprocessor = std::is_same_v<Real, float> ? 7 : 4;

/// The grains that may touch a wall. Walls take many registers and few grains meet them, so in a large system they
/// have a kernel of their own.
struct WallQueue {
    int* grains = nullptr;
    int* count = nullptr;
    int* next_count = nullptr; ///< for the next step
};

struct Clear {
    int* words;

    __device__ void operator()(int index) const { words[index] = 0; }
};

/// The sum that a grain has so far waits in its new place.
template <class Real>
__device__ __forceinline__ ContactSum<Real>& parked_sum(const Scene& scene, int step, int index) {
    static_assert(sizeof(ContactSum<Real>) == sizeof(Motion<Real>));
    return reinterpret_cast<ContactSum<Real>&>(scene.copies[1 - step % 2].motions<Real>()[index]);
}

template <class Real>
__device__ __forceinline__ void finish_with_walls(const Scene& scene, int step, int index,
                                                  const ContactSum<Real>& sum) {
    const Grain<Real> own = grain_at<Real>(scene, scene.copies[step % 2], index);
    GrainStep<Real> rest(scene, step, index, own, sum);
    rest.add_walls(scene.near.rows[index], index & (scene.sums_per_wall - 1));
    rest.move();
}

template <class Real>
__global__ void __launch_bounds__(threads, blocks_of_multiprocessor<Real>)
    step_grains(const __grid_constant__ Scene scene, int step, WallQueue queue) {
    __shared__ std::array<WarpContacts<Real>, warps> shared;
    follow_last_kernel();
    if (scene.has_stopped_before(step)) {
        return;
    }
    const int index = int(blockIdx.x * threads + threadIdx.x);
    const ContactSum<Real> sum = shared[threadIdx.x / warp_size].sum_for(scene, step, index);
    if (index >= scene.near.count) {
        return;
    }
    const Grain<Real> own = grain_at<Real>(scene, scene.copies[step % 2], index);
    if (may_touch_walls(scene.near, scene.near.rows[index], own.place)) {
        parked_sum<Real>(scene, step, index) = sum;
        queue.grains[fetch_add(*queue.count, 1)] = index;
    } else {
        GrainStep<Real>(scene, step, index, own, sum).move();
    }
}

template <class Real>
__global__ void __launch_bounds__(threads, 4)
    step_grains_at_walls(const __grid_constant__ Scene scene, int step, WallQueue queue) {
    follow_last_kernel();
    if (blockIdx.x == 0 && threadIdx.x == 0) {
        *queue.next_count = 0;
    }
    for (int next = int(blockIdx.x * threads + threadIdx.x); next < *queue.count; next += int(gridDim.x) * threads) {
        finish_with_walls(scene, step, queue.grains[next], parked_sum<Real>(scene, step, queue.grains[next]));
    }
}

__global__ void step_walls(const __grid_constant__ Scene scene, int step) {
    if (!scene.has_stopped_before(step)) {
        step_wall(scene, step, int(blockIdx.x));
    }
}

__global__ void gather_loads(const __grid_constant__ Scene scene, int first) {
    gather_load(scene, first + int(blockIdx.x));
}

/// A small system of grains would wait for its launches, so one kernel takes all its steps.
template <class Real>
__global__ void __launch_bounds__(threads)
    take_all_steps(const __grid_constant__ Scene scene, int count, unsigned* arrivals) {
    __shared__ std::array<WarpContacts<Real>, warps> shared;
    GridBarrier barrier(arrivals);
    const int warp = int(threadIdx.x / warp_size * gridDim.x + blockIdx.x);
    const int index = warp * warp_size + int(threadIdx.x % warp_size);
    for (int step = 0; step < count && !scene.has_stopped_before(step); ++step) {
        const ContactSum<Real> sum = shared[threadIdx.x / warp_size].sum_for(scene, step, index);
        if (index < scene.near.count) {
            finish_with_walls(scene, step, index, sum);
        }
        barrier.wait();
        if (scene.walls_move) {
            for (int wall = warp; wall < scene.rigid_walls; wall += int(gridDim.x) * warps) {
                step_wall(scene, step, wall);
            }
            barrier.wait();
        }
    }
}

template <class Real>
class CudaStepper final : public OnBackend<Cuda, Stepper> {
public:
    CudaStepper()
        : OnBackend(Cuda()), largest_team_(backend_.largest_team(team_kernel(), threads, 0)),
          multiprocessors_(backend_.multiprocessors_of_team()) {}

    void run(const Job& job, std::int64_t count) override { run_job<Real>(backend_, job, count); }

    void take_steps(const Scene& scene, int count) override {
        const int blocks = std::max(1, maths::parts_to_cover(scene.near.count, threads));
        int* const counters = counters_.reserve(counter_count + scene.near.count);
        backend_.for_each(counter_count, Clear{counters});
        if (blocks <= largest_team_ && !scene.bodies.are_present) {
            const int spread = std::min(maths::parts_to_cover(scene.near.count, warp_size), multiprocessors_);
            const auto team = unsigned(blocks == 1 ? 1 : std::max(blocks, spread));
            backend_.launch_team(team_kernel(), {team, threads}, scene, count, reinterpret_cast<unsigned*>(counters));
        } else {
            launch_steps(scene, count, blocks, counters);
        }
        if (const int first = scene.first_ungathered(); first < scene.end_of_totals) {
            backend_.launch(gather_loads, {unsigned(scene.end_of_totals - first), warp_size}, scene, first);
        }
    }

    [[nodiscard]] int most_load_sums() const override { return 8 * warp_size; }
    [[nodiscard]] int load_sums_for(int grains_and_nodes) const override {
        return grains_and_nodes < 200'000 ? warp_size : most_load_sums();
    }

private:
    static const void* team_kernel() { return reinterpret_cast<const void*>(take_all_steps<Real>); }

    /// The small kernels of the solids run beside the next step's contacts between grains, which need only the walls.
    void launch_steps(const Scene& scene, int count, int blocks, int* counters) {
        const bool runs_aside = scene.bodies.are_present && scene.near.count > 0 && !scene.walls_move;
        load_solids<Real>(backend_, scene, 0);
        for (int step = 0; step < count; ++step) {
            launch_grains(scene, step, blocks,
                          {counters + counter_count, counters + step % 2, counters + 1 - step % 2});
            const auto launch_rest = [&] {
                move_solids<Real>(backend_, scene, step);
                if (scene.walls_move) {
                    backend_.launch(step_walls, {unsigned(scene.rigid_walls), warp_size}, scene, step);
                }
                if (step + 1 < count) {
                    load_solids<Real>(backend_, scene, step + 1);
                }
            };
            runs_aside ? backend_.aside(launch_rest) : launch_rest();
        }
        backend_.join();
    }

    void launch_grains(const Scene& scene, int step, int blocks, const WallQueue& queue) const {
        if (scene.near.count > 0) {
            backend_.launch_early(step_grains<Real>, {unsigned(blocks), threads}, scene, step, queue);
        }
        if (scene.near.count > 0 && scene.near.wall_count > 0) {
            backend_.join();
            backend_.launch_early(step_grains_at_walls<Real>, {4U * multiprocessors_, threads}, scene, step, queue);
        }
    }

    static constexpr int counter_count = 2;
    Growing<int> counters_{*this}; ///< and behind them the queue
    int largest_team_;
    int multiprocessors_;
};

} // namespace

std::unique_ptr<Stepper> cuda_stepper(Precision precision) {
    return stepper_in<Stepper, CudaStepper>(precision);
}

} // namespace lockstep::granular
