#include "engine/compute/cuda.cuh"
#include "engine/compute/grid_barrier.cuh"
#include "engine/compute/warp.cuh"
#include "physics/heart/method/step.hpp"
#include "physics/heart/solver/stepper.hpp"

namespace lockstep::heart {
namespace {

/// What the blocks share, beside the heart.
struct Bulletin {
    unsigned arrivals[2]; ///< at the barrier. Launches use them in turn, each clearing the other.
    int tidied;
    std::int64_t step; ///< that the first block has reached alone
};

struct Launch {
    Heart heart;
    Window window;
    const void* fans;
    Bulletin* bulletin;
    std::uint32_t* marks; ///< a bit for each voxel; all zero outside `tidy`
    int turn;
};

/// Enough for whole warps.
__host__ __device__ int mark_words(int voxels) {
    return maths::parts_to_cover(voxels, 32 * warp_size) * warp_size;
}

/// One thread of the kernel. A tiny front is left to the first block alone, whose threads meet much sooner.
template <int Threads>
class Member {
public:
    __device__ Member(const Launch& launch, double* shared)
        : launch_(launch), barrier_(launch.bulletin->arrivals + launch.turn), shared_(shared) {
        tally() = {};
        if (threadIdx.x < 2) {
            buffers()[threadIdx.x] = {};
        }
    }

    static constexpr std::size_t shared_bytes = Threads * (neighbours * sizeof(double) + sizeof(Tally));

    __device__ bool is_alone() const { return is_alone_; }
    __device__ bool is_leader() const { return rank() == size() - 1; }
    __device__ Tally& tally() const { return reinterpret_cast<Tally*>(shared_ + neighbours * Threads)[threadIdx.x]; }
    __device__ NeighbourTimes<Threads> times() const { return {shared_ + threadIdx.x}; }
    __device__ void meet() { is_alone_ ? __syncthreads() : barrier_.wait(); }

    /// A block adds to each list with one atomic.
    template <class... Lists>
    __device__ __forceinline__ void meet(const Lists&... lists) {
        __syncthreads();
        (claim_room(lists), ...);
        __syncthreads();
        (flush(lists), ...);
        meet();
    }

    /// Between all blocks and the first alone.
    __device__ void change_over() {
        barrier_.wait();
        is_alone_ = !is_alone_;
    }

    __device__ bool is_suited_to(const Agenda& agenda, Interval step) const {
        const bool is_tiny = agenda.waiting + 2 * agenda.fired <= (is_alone_ ? Threads : Threads / 2) &&
                             maths::min(agenda.pulse_time, agenda.pace_time) >= step.until;
        return is_tiny == is_alone_;
    }

    template <class Body>
    __device__ __forceinline__ void each(std::int64_t count, const Body& body) const {
        for (std::int64_t job = rank(); job < count; job += size()) {
            body(job);
        }
    }

    /// At every other step, puts a long list into runs in the order of the voxels, by way of a bit for each. The lanes
    /// of a warp then share most of their neighbours, which they would else each fetch from afar.
    __device__ __forceinline__ void tidy(const Heart& heart, int waiting) {
        constexpr int worth_tidying = 20'000;
        if (waiting < worth_tidying + heart.voxels / 1024 || ++steps_untidy_ < 2) {
            return;
        }
        steps_untidy_ = 0;
        each(waiting, [&](std::int64_t slot) {
            fetch_or(launch_.marks[heart.waiting[slot] / 32], 1U << heart.waiting[slot] % 32);
        });
        if (is_leader()) {
            launch_.bulletin->tidied = 0;
        }
        meet();
        each(mark_words(heart.voxels), [&](std::int64_t word) { list_marked(heart, int(word)); });
        meet();
    }

    __device__ __forceinline__ void append(const List& list, int voxel) const {
        if (const int slot = atomicAdd(&buffers()[list.buffer].filled, 1); slot < buffer_length) {
            buffered(list)[slot] = voxel;
        } else {
            list.voxels[atomicAdd(list.count, 1)] = voxel;
        }
    }

    /// The lanes of a warp that add to the same number do so with one atomic.
    __device__ __forceinline__ void count(int& shared, int amount) const {
        const unsigned lanes = __match_any_sync(__activemask(), reinterpret_cast<std::uintptr_t>(&shared));
        if (__ffs(lanes) - 1 == threadIdx.x % warp_size) {
            atomicAdd(&shared, amount * __popc(lanes));
        }
    }

private:
    struct Buffer {
        int filled;
        int claimed; ///< so many places of the list, from the next
        int first;
    };

    /// The phases that append need no neighbours' times, so the buffers take the place of those.
    static constexpr int buffer_length = neighbours * Threads;

    static __device__ Buffer* buffers() {
        __shared__ Buffer both[2];
        return both;
    }

    __device__ int* buffered(const List& list) const {
        return reinterpret_cast<int*>(shared_) + list.buffer * buffer_length;
    }

    __device__ __forceinline__ void claim_room(const List& list) const {
        if (Buffer& buffer = buffers()[list.buffer]; threadIdx.x == list.buffer * warp_size) {
            const int count = min(buffer.filled, buffer_length);
            buffer = {0, count, count > 0 ? atomicAdd(list.count, count) : 0};
        }
    }

    __device__ __forceinline__ void flush(const List& list) const {
        const Buffer buffer = buffers()[list.buffer];
        for (int slot = threadIdx.x; slot < buffer.claimed; slot += Threads) {
            list.voxels[buffer.first + slot] = buffered(list)[slot];
        }
    }

    /// Consecutive warps of work go to different blocks, so that a small front is spread thin.
    __device__ unsigned rank() const {
        return is_alone_ ? threadIdx.x
                         : (threadIdx.x / warp_size * gridDim.x + blockIdx.x) * warp_size + threadIdx.x % warp_size;
    }

    __device__ unsigned size() const { return is_alone_ ? Threads : gridDim.x * Threads; }

    /// A whole warp calls it.
    __device__ __forceinline__ void list_marked(const Heart& heart, int word) const {
        std::uint32_t bits = launch_.marks[word];
        if (!__any_sync(all_lanes, bits != 0)) {
            return;
        }
        launch_.marks[word] = 0;
        const int lane = threadIdx.x % warp_size;
        const int end = sum_up_to_lane(__popc(bits));
        const int first = lane == warp_size - 1 ? fetch_add(launch_.bulletin->tidied, end) : 0;
        for (int slot = __shfl_sync(all_lanes, first, warp_size - 1) + end - __popc(bits); bits != 0; ++slot) {
            heart.waiting[slot] = 32 * word + take_bit(bits);
        }
    }

    const Launch& launch_;
    GridBarrier barrier_;
    double* shared_;
    bool is_alone_ = false;
    int steps_untidy_ = 0;
};

template <class Real, int Threads>
__global__ __launch_bounds__(Threads, 1) void steps(const __grid_constant__ Launch launch) {
    extern __shared__ double shared[];
    __shared__ Fans<Real> fans;
    for (int word = threadIdx.x; word < sizeof(fans) / sizeof(int); word += Threads) {
        reinterpret_cast<int*>(&fans)[word] = static_cast<const int*>(launch.fans)[word];
    }
    Member<Threads> member(launch, shared);
    if (member.is_leader()) {
        launch.bulletin->arrivals[1 - launch.turn] = 0;
    }
    __syncthreads();
    for (std::int64_t step = launch.window.first; step < launch.window.end;) {
        const bool is_alone = member.is_alone();
        if (!is_alone || blockIdx.x == 0) {
            step = take_steps(member, launch.heart, fans, launch.window, step);
        }
        if (is_alone && blockIdx.x == 0 && threadIdx.x == 0) {
            launch.bulletin->step = step;
        }
        member.change_over();
        step = is_alone ? launch.bulletin->step : step;
    }
    const Tally of_block = reduce_block(member.tally(), [](Tally sum, const Tally& other) {
        sum.add(other);
        return sum;
    });
    if (threadIdx.x == 0) {
        hand_in(of_block, *launch.window.tally);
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
        if (launch_.fans == nullptr) {
            launch_.fans = array_of<Fans<Real>>(backend_, std::vector{Fans<Real>::of(heart.grid)});
            launch_.bulletin = backend_.allocate<Bulletin>(1);
            launch_.marks = backend_.allocate<std::uint32_t>(mark_words(heart.voxels));
        }
        launch_.heart = heart;
        launch_.window = window;
        launch_.turn = 1 - launch_.turn;
        const bool has_room = backend_.shared_memory_per_block() > Member<512>::shared_bytes + 4096;
        has_room ? launch<512>() : launch<192>();
    }

    [[nodiscard]] std::int64_t longest_window(int /*voxels*/) const override { return 1000; }

private:
    template <int Threads>
    void launch() const {
        backend_.launch_team(reinterpret_cast<const void*>(steps<Real, Threads>),
                             {unsigned(backend_.multiprocessors_of_team()), Threads, Member<Threads>::shared_bytes},
                             launch_);
    }

    Launch launch_{};
};

} // namespace

std::unique_ptr<Stepper> cuda_stepper(Precision precision) {
    return stepper_in<Stepper, CudaStepper>(precision);
}

} // namespace lockstep::heart
