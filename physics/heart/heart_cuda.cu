#include "engine/compute/cuda.cuh"
#include "engine/compute/grid_barrier.cuh"
#include "engine/compute/warp.cuh"
#include "physics/heart/method/step.hpp"
#include "physics/heart/stepper.hpp"

namespace lockstep::heart {
namespace {

/// One thread of the kernel. Consecutive warps of work go to different blocks, so that a small front is spread thin.
template <int Threads>
class Member {
public:
    __device__ Member(unsigned* arrivals, double* shared)
        : barrier_(arrivals), shared_(shared),
          rank_((threadIdx.x / warp_size * gridDim.x + blockIdx.x) * warp_size + threadIdx.x % warp_size) {
        tally() = {};
    }

    static constexpr std::size_t shared_bytes = Threads * (neighbours * sizeof(double) + sizeof(Tally));

    __device__ bool is_leader() const { return rank_ == gridDim.x * Threads - 1; }
    __device__ Tally& tally() const { return reinterpret_cast<Tally*>(shared_ + neighbours * Threads)[threadIdx.x]; }
    __device__ NeighbourTimes<Threads> times() const { return {shared_ + threadIdx.x}; }
    __device__ void meet() { barrier_.wait(); }

    template <class Body>
    __device__ __forceinline__ void each(std::int64_t count, const Body& body) const {
        for (std::int64_t job = rank_; job < count; job += gridDim.x * Threads) {
            body(job);
        }
    }

    /// The lanes of a warp that add to the same number do so with one atomic.
    __device__ __forceinline__ void append(const List& list, int voxel) const {
        const unsigned lanes = __match_any_sync(__activemask(), reinterpret_cast<std::uintptr_t>(list.count));
        const int before = __popc(lanes & lanes_before());
        const int first = before == 0 ? atomicAdd(list.count, __popc(lanes)) : 0;
        list.voxels[__shfl_sync(lanes, first, __ffs(lanes) - 1) + before] = voxel;
    }

    __device__ __forceinline__ void count(int& shared, int amount) const {
        const unsigned lanes = __match_any_sync(__activemask(), reinterpret_cast<std::uintptr_t>(&shared));
        if ((lanes & lanes_before()) == 0) {
            atomicAdd(&shared, amount * __popc(lanes));
        }
    }

private:
    static __device__ unsigned lanes_before() { return (1U << threadIdx.x % warp_size) - 1; }

    GridBarrier barrier_;
    double* shared_;
    unsigned rank_;
};

/// `arrivals` has two counters, which launches use in turn, each clearing the other.
template <class Real, int Threads>
__global__ __launch_bounds__(Threads, 1) void steps(const __grid_constant__ Heart heart,
                                                    const __grid_constant__ Window window,
                                                    const Fans<Real>* stored_fans, unsigned* arrivals, int turn) {
    extern __shared__ double shared[];
    __shared__ Fans<Real> fans;
    for (int word = threadIdx.x; word < sizeof(fans) / sizeof(int); word += Threads) {
        reinterpret_cast<int*>(&fans)[word] = reinterpret_cast<const int*>(stored_fans)[word];
    }
    Member<Threads> member(arrivals + turn, shared);
    if (member.is_leader()) {
        arrivals[1 - turn] = 0;
    }
    __syncthreads();
    take_steps(member, heart, fans, window);
    const Tally of_block = reduce_block(member.tally(), [](Tally sum, const Tally& other) {
        sum.add(other);
        return sum;
    });
    if (threadIdx.x == 0) {
        hand_in(of_block, *window.tally);
    }
}

template <class Real>
class CudaStepper final : public OnBackend<Cuda, Stepper> {
public:
    CudaStepper() : OnBackend(Cuda()) {}

    void run(const Job& job, std::int64_t count) override {
        std::visit([&](const auto& body) { backend_.for_each_job(count, body); }, job);
    }

    void advance(const Heart& heart, const Window& window) override {
        if (fans_ == nullptr) {
            fans_ = array_of<Fans<Real>>(backend_, std::vector{Fans<Real>::of(heart.grid)});
            arrivals_ = backend_.allocate<unsigned>(2);
        }
        const bool has_room = backend_.shared_memory_per_block() > Member<512>::shared_bytes + 4096;
        has_room ? launch<512>(heart, window) : launch<192>(heart, window);
    }

    [[nodiscard]] std::int64_t longest_window(int /*voxels*/) const override { return 1000; }

private:
    /// A small heart has one block, whose threads meet much sooner.
    template <int Threads>
    void launch(const Heart& heart, const Window& window) {
        const unsigned blocks = heart.voxels <= 20'000 ? 1 : backend_.multiprocessors();
        backend_.launch_team(reinterpret_cast<const void*>(steps<Real, Threads>),
                             {blocks, Threads, Member<Threads>::shared_bytes}, heart, window, fans_, arrivals_, turn_);
        turn_ = 1 - turn_;
    }

    const Fans<Real>* fans_ = nullptr;
    unsigned* arrivals_ = nullptr;
    int turn_ = 0;
};

} // namespace

std::unique_ptr<Stepper> cuda_stepper(Precision precision) {
    return stepper_in<Stepper, CudaStepper>(precision);
}

} // namespace lockstep::heart
