// The GPU's traversal: one cooperative kernel runs a whole batch. A block takes a tile at a time. Its threads put the
// terms of the tile's elements into shared memory, and then each node gathers its own.
#include "engine/compute/cuda.cuh"
#include "engine/compute/grid_barrier.cuh"
#include "physics/relaxation/solver/stepper.hpp"

namespace lockstep::relaxation {
namespace {

constexpr int threads = 256;
constexpr int blocks_of_multiprocessor = 2; // with more, the registers spill

/// So many places of a node's terms are read before the elements are worked out, so that nothing waits for them.
constexpr int usual_terms = 8;

/// The forces of the triangles of a usual tile. One with more, as round a hub, takes several rounds.
constexpr int shared_bytes = 672 * 3 * sizeof(Vector);

__device__ __forceinline__ void prefetch(const void* address) {
    asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
}

/// A thread would wait for these one after the other. Its first triangle it asks for at once anyway.
__device__ __forceinline__ void prefetch_triangles(const Net& net, int tile) {
    constexpr int triangles_in_sector = 4;
    const int triangle = net.corners.starts[tile] + threads + triangles_in_sector * int(threadIdx.x);
    if (triangle < net.corners.starts[tile + 1]) {
        prefetch(net.corners.nodes + triangle);
        prefetch(&net.loading_of(triangle, 0));
        for (int member = 0; member < 4; ++member) {
            prefetch(net.gradients.values + member * net.gradients.count + triangle);
        }
    }
}

class Member {
public:
    __device__ Member(unsigned* arrivals, void* shared) : barrier_(arrivals), shared_(shared) {}

    __device__ bool is_leader() const { return threadIdx.x == 0 && blockIdx.x == 0; }
    __device__ void meet() { barrier_.wait(); }
    __device__ void arrive() { barrier_.arrive(); }
    __device__ void wait_for_others() { barrier_.wait_for_others(); }

    template <class Body>
    __device__ void each_node(int count, const Body& body) const {
        for (int index = int(blockIdx.x * threads + threadIdx.x); index < count; index += int(gridDim.x) * threads) {
            body(index);
        }
    }

    /// Few sums are spread over the blocks.
    template <class Body>
    __device__ void each_sum(int count, const Body& body) const {
        const int warps = int(gridDim.x) * (threads / warp_size);
        for (int index = int(threadIdx.x / warp_size * gridDim.x + blockIdx.x); index < count; index += warps) {
            body(index);
        }
    }

    /// A few sums are taken by every block, which all store the same bits. That saves a meeting.
    template <class Body>
    __device__ void each_sum_for_all(int count, const Body& body) {
        const bool are_few = count <= threads / warp_size;
        const int index = int(threadIdx.x / warp_size);
        if (!are_few) {
            each_sum(count, body);
        } else if (index < count) {
            body(index);
        }
        are_few ? __syncthreads() : meet();
    }

    __device__ __forceinline__ void run(const Pass& pass) const {
        for (int tile = int(blockIdx.x); tile < pass.net.tile_count; tile += int(gridDim.x)) {
            pass.is_check ? run_tile<true>(pass, tile) : run_tile<false>(pass, tile);
        }
    }

private:
    template <bool IsCheck>
    __device__ __forceinline__ void run_tile(const Pass& pass, int tile) const {
        const Net& net = pass.net;
        const int first = tile * net.tile_nodes;
        const int end = min(first + net.tile_nodes, net.node_count);
        const int node = first + int(threadIdx.x) < end ? first + int(threadIdx.x) : -1;
        if (net.tile_count > int(gridDim.x)) { // a smaller net stays in the cache
            prefetch_triangles(net, tile);
        }
        const NodeState state = !IsCheck && node >= 0 ? pass.state_of(node) : NodeState();
        Weight weight;
        if constexpr (IsCheck) {
            gather(weight, net.ends, tile, node, [&](int index) { return pass.weights_of_line(index); });
            gather(weight, net.corners, tile, node, [&](int index) { return pass.weights_of_triangle(index); });
        }
        Vector force;
        gather(force, net.ends, tile, node, [&](int index) { return pass.forces_of_line(index); });
        gather(force, net.corners, tile, node, [&](int index) { return pass.forces_of_triangle(index); });

        const int start = first + int(threadIdx.x / strands * strands);
        const auto store = [&](auto* sums, const auto& of_node) {
            const auto sum = same_sum(min(strands, end - start), of_node);
            if (stores_sum()) {
                sums[start / strands] = sum;
            }
        };
        if (start < end) {
            if constexpr (IsCheck) {
                store(net.totals[pass.turn], [&](int) { return pass.move_and_measure(node, force, weight); });
            } else {
                store(net.powers[pass.turn], [&](int) { return pass.move(node, state, force); });
            }
        }
    }

    /// Adds to `sum` the terms of this thread's node, if it has one.
    template <class Term, class Nodes, class Terms>
    __device__ __forceinline__ void gather(Term& sum, const Tiled<Nodes>& elements, int tile, int node,
                                           const Terms& terms_of) const {
        if (elements.nodes == nullptr) {
            return;
        }
        constexpr int round = shared_bytes / int(sizeof(Term)) / Nodes::count;
        auto* const terms = static_cast<Term*>(shared_);
        const int first = elements.starts[tile];
        const int count = elements.starts[tile + 1] - first;
        int next = node >= 0 ? elements.term_starts[node] : 0;
        const int last = node >= 0 ? elements.term_starts[node + 1] : 0;
        std::array<int, usual_terms> places;
#pragma unroll
        for (int index = 0; index < usual_terms; ++index) {
            places[index] = count <= round && next + index < last ? elements.terms[next + index] : -1;
        }
        for (int done = 0; done < count; done += round) {
            __syncthreads();
#pragma unroll 1
            for (int slot = int(threadIdx.x); slot < min(round, count - done); slot += threads) {
                const std::array<Term, Nodes::count> own = terms_of(first + done + slot);
#pragma unroll
                for (int corner = 0; corner < Nodes::count; ++corner) {
                    terms[slot * Nodes::count + corner] = own[corner];
                }
            }
            __syncthreads();
#pragma unroll
            for (const int place : places) {
                if (place >= 0) {
                    sum = sum + terms[place];
                    ++next;
                }
            }
            for (; next < last; ++next) {
                const int place = elements.terms[next] - done * Nodes::count;
                if (place >= round * Nodes::count) {
                    break;
                }
                sum = sum + terms[place];
            }
        }
    }

    GridBarrier barrier_;
    void* shared_;
};

struct Exchange {
    Motion motion;
    unsigned arrivals = 0;
};

__global__ void __launch_bounds__(threads, blocks_of_multiprocessor)
    iterations(const __grid_constant__ Net net, Motion motion, std::int64_t most_iterations, Exchange* exchange) {
    extern __shared__ double shared[];
    Member member(&exchange->arrivals, shared);
    motion = relax(member, net, motion, most_iterations);
    if (member.is_leader()) {
        exchange->motion = motion;
    }
}

class CudaStepper final : public OnBackend<Cuda, Stepper> {
public:
    CudaStepper()
        : OnBackend(Cuda()), exchange_(backend_.allocate<Exchange>(1)),
          most_blocks_(backend_.largest_team(kernel(), threads, shared_bytes)) {}

    /// A small net is bound by latency. Small tiles spread it over the GPU, and give a thread one element. A
    /// single tile needs no meeting of the blocks at all.
    [[nodiscard]] int tile_nodes(int node_count) const override {
        int nodes = node_count <= threads ? threads : 64;
        while (nodes < threads && node_count > nodes * most_blocks_) {
            nodes *= 2;
        }
        return nodes;
    }

    [[nodiscard]] bool gathers() const override { return true; }

    Motion run(const Net& net, const Motion& motion, std::int64_t most_iterations) override {
        const Exchange blank;
        backend_.upload(exchange_, std::span(&blank, 1));
        const auto blocks = unsigned(std::min(net.tile_count, most_blocks_));
        backend_.launch_team(kernel(), {blocks, threads, shared_bytes}, net, motion, most_iterations, exchange_);
        return backend_.view(exchange_, 1)[0].motion;
    }

private:
    static const void* kernel() { return reinterpret_cast<const void*>(iterations); }

    Exchange* exchange_;
    int most_blocks_;
};

} // namespace

std::unique_ptr<Stepper> cuda_stepper(Precision /*precision*/) {
    return std::make_unique<CudaStepper>();
}

} // namespace lockstep::relaxation
