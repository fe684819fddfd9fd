// On the GPU a thread takes a grain through a whole step.
#include "engine/compute/cuda.cuh"
#include "engine/compute/grid_barrier.cuh"
#include "physics/granular/method/step.hpp"
#include "physics/granular/stepper.hpp"

namespace lockstep::granular {
namespace {

constexpr int threads = 128;

template <class Real>
constexpr int blocks_of_multiprocessor = std::is_same_v<Real, float> ? 5 : 3;

template <class Real>
__device__ __forceinline__ void step_grain(const Scene& scene, int step, int index) {
    const GrainArrays& grains = scene.copies[step % 2];
    const Row row = scene.near.rows[index];
    const Grain<Real> own = grain_at<Real>(scene, grains, index);
    Recall<Real> recall(grains, index, row);
    GrainStep<Real> sum(scene, step, index, row, own);
    meet_grains(scene, grains, row, own, recall, [&](const Grain<Real>& other, const Meeting<Real>& meeting) {
        sum.add(other.id, other.body.radius, meeting);
    });
    sum.add_walls(row, recall, index & (scene.sums_per_wall - 1));
    sum.move();
}

template <class Real>
__global__ void __launch_bounds__(threads, blocks_of_multiprocessor<Real>)
    step_grains(const __grid_constant__ Scene scene, int step) {
    const int index = int(blockIdx.x * threads + threadIdx.x);
    if (index < scene.near.count && !scene.has_stopped_before(step)) {
        step_grain<Real>(scene, step, index);
    }
}

__global__ void step_walls(const __grid_constant__ Scene scene, int step) {
    if (!scene.has_stopped_before(step)) {
        step_wall(scene, step, int(blockIdx.x));
    }
}

/// A small system would wait for its launches, so one kernel takes all its steps.
template <class Real>
__global__ void __launch_bounds__(threads)
    take_all_steps(const __grid_constant__ Scene scene, int count, unsigned* arrivals) {
    constexpr int warps = threads / warp_size;
    GridBarrier barrier(arrivals);
    const int warp = int(threadIdx.x / warp_size * gridDim.x + blockIdx.x);
    const int index = warp * warp_size + int(threadIdx.x % warp_size);
    for (int step = 0; step < count && !scene.has_stopped_before(step); ++step) {
        if (index < scene.near.count) {
            step_grain<Real>(scene, step, index);
        }
        barrier.wait();
        if (scene.near.wall_count > 0) {
            for (int wall = warp; wall < scene.near.wall_count; wall += int(gridDim.x) * warps) {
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
        : OnBackend(Cuda()), arrivals_(backend_.allocate<unsigned>(1)),
          largest_team_(backend_.largest_team(team_kernel(), threads, 0)),
          multiprocessors_(backend_.multiprocessors()) {}

    void run(const Job& job, std::int64_t count) override { run_job<Real>(backend_, job, count); }

    void take_steps(const Scene& scene, int count) override {
        const int blocks = std::max(1, maths::parts_to_cover(scene.near.count, threads));
        if (blocks <= largest_team_) {
            const int spread = std::min(maths::parts_to_cover(scene.near.count, warp_size), multiprocessors_);
            const unsigned none = 0;
            backend_.upload(arrivals_, std::span(&none, 1));
            const auto team = unsigned(blocks == 1 ? 1 : std::max(blocks, spread));
            backend_.launch_team(team_kernel(), {team, threads}, scene, count, arrivals_);
            return;
        }
        for (int step = 0; step < count; ++step) {
            backend_.launch(step_grains<Real>, {unsigned(blocks), threads}, scene, step);
            if (scene.near.wall_count > 0) {
                backend_.launch(step_walls, {unsigned(scene.near.wall_count), warp_size}, scene, step);
            }
        }
    }

    [[nodiscard]] int most_load_sums() const override { return 8 * warp_size; }
    [[nodiscard]] int load_sums_for(int grains) const override {
        return grains < 200'000 ? warp_size : most_load_sums();
    }

private:
    static const void* team_kernel() { return reinterpret_cast<const void*>(take_all_steps<Real>); }

    unsigned* arrivals_;
    int largest_team_;
    int multiprocessors_;
};

} // namespace

std::unique_ptr<Stepper> cuda_stepper(Precision precision) {
    return stepper_in<Stepper, CudaStepper>(precision);
}

} // namespace lockstep::granular
