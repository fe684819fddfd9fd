#include "engine/compute/atomic.hpp"
#include "engine/compute/crew.cuh"
#include "engine/compute/cuda.cuh"
#include "engine/compute/failure.hpp"
#include "physics/beams/cuda/staging.cuh"
#include "physics/beams/method/bunch_sums.hpp"
#include "physics/beams/method/forces.hpp"
#include "physics/beams/method/phasors.hpp"
#include "physics/beams/solver/stepper.hpp"

namespace lockstep::beams {
namespace {

constexpr int tile_threads = 256;
constexpr int lone_bunch_threads = 512;
constexpr int turns_per_graph = 8;

template <class Real>
__device__ __forceinline__ void deposit(const Machine& machine, const BunchPass<Real>& pass,
                                        const Particle<Real>& particle, const GridPlace<Real>& place,
                                        Fixed<Real>* grid) {
#pragma unroll
    for (int kind = 0; kind < deposits; ++kind) {
        if (particle.is_live() && machine.is_deposited(kind)) {
            const auto shares = pass.shares(particle, kind, place.beyond);
            fetch_add(grid[kind * machine.row + place.node], shares[0]);
            fetch_add(grid[kind * machine.row + place.node + 1], shares[1]);
        }
    }
}

/// Each warp joins its lanes, and then a thread for each moment joins the warps.
template <class Real>
__device__ __forceinline__ void store_moments(const Moments<Real>& own, Moments<Real>& stored) {
    __shared__ std::array<Moments<Real>, tile_threads / warp_size> of_warps;
#pragma unroll
    for (int index = 0; index < moment::count; ++index) {
        Real sum = own[index];
#pragma unroll
        for (int offset = warp_size / 2; offset > 0; offset /= 2) {
            sum = joined_moment(index, sum, __shfl_down_sync(0xffffffff, sum, offset));
        }
        if (threadIdx.x % warp_size == 0) {
            of_warps[threadIdx.x / warp_size][index] = sum;
        }
    }
    __syncthreads();
    if (const int index = threadIdx.x; index < moment::count) {
        Real sum = of_warps[0][index];
        for (int warp = 1; warp < blockDim.x / warp_size; ++warp) {
            sum = joined_moment(index, sum, of_warps[warp][index]);
        }
        stored[index] = sum;
    }
}

/// A block takes a tile through the turn. Each thread asks for its next particle before it works on the one it has.
template <class Real, bool Moves, int Effects>
__global__ __launch_bounds__(tile_threads,
                             sizeof(Real) == 4 ? 3 : 2) void track(const __grid_constant__ Machine machine) {
    extern __shared__ std::int64_t shared[];
    const int bunch = machine.first_own + blockIdx.x / machine.tiles;
    const BunchArrays<Real> particles(machine, bunch);
    const std::uint32_t first = blockIdx.x % machine.tiles * machine.tile;
    const auto end = std::uint32_t(maths::min<std::int64_t>(machine.particles, std::int64_t(first) + machine.tile));
    Particle<Real> next = particles[maths::min(first + threadIdx.x, end - 1)];
    auto* grid = reinterpret_cast<Fixed<Real>*>(shared);
    auto* cavities = reinterpret_cast<RfKick<Real>*>(grid + deposits * machine.row);
    for (int node = threadIdx.x; node < deposits * machine.row; node += blockDim.x) {
        grid[node] = 0;
    }
    follow_last_kernel();
    if (blockIdx.x == gridDim.x - 1 && threadIdx.x == blockDim.x - 1) { // which has the least else to do
        begin_turn(machine);
    }
    const BunchPass<Real> pass(machine, bunch);
    for (int cavity = threadIdx.x; cavity < machine.cavity_count; cavity += blockDim.x) {
        cavities[cavity] = RfKick<Real>::of(machine, machine.cavities[cavity]);
    }
    if (machine.clock->is_idle) {
        return;
    }
    __syncthreads();
    Moments<Real> sums{};
    for (std::uint32_t index = first + threadIdx.x; index < end; index += blockDim.x) {
        Particle<Real> particle = next;
        if (index + blockDim.x < end) {
            next = particles[index + blockDim.x];
        }
        if constexpr (Moves) {
            Real rf = 0;
#pragma unroll 1
            for (int cavity = 0; cavity < machine.cavity_count; ++cavity) {
                rf += cavities[cavity].at(particle.tau);
            }
            const GridPlace<Real> kicked_at = pass.kick_place(particle.tau);
            particle = pass.template after_turn<Effects>(
                particle, rf, [&](int part) { return kicked_at.read(pass.forces(part)); },
                [&] { return philox(pass.counter_of(index), machine.key); });
            particles.set(index, particle);
        }
        const GridPlace<Real> place = pass.deposit_place(particle.tau);
        deposit(machine, pass, particle, place, grid);
        pass.add_moments(particle, place.is_outside, [&](int moment) -> Real& { return sums[moment]; });
    }
    store_moments(sums, static_cast<Moments<Real>*>(machine.tile_moments)[blockIdx.x]);
    for (int node = threadIdx.x; node < deposits * machine.row; node += blockDim.x) {
        if (grid[node] != 0) {
            fetch_add(machine.fixed_deposit[machine.deposit_at(bunch, 0) + node], grid[node]);
        }
    }
}

enum Stage : int { sums = 1, phasors = 2, forces = 4, all_stages = 7, arrivals = 8 };

template <class Real, int Stages>
__device__ __forceinline__ void run_stages(const Machine& machine, int bunch) {
    if constexpr ((Stages & sums) != 0) {
        sum_up_bunch<Real>(BlockCrew(), machine, bunch);
    }
    if constexpr ((Stages & arrivals) != 0) {
        pick_up_all(BlockCrew(), machine);
    }
    if constexpr ((Stages & phasors) != 0) {
        advance_phasors(BlockCrew(), machine);
    }
    if constexpr ((Stages & forces) != 0) {
        set_forces<Real>(BlockCrew(), machine, bunch);
    }
}

/// A block for each bunch, or one for all poles.
template <class Real, int Stages>
__global__ __launch_bounds__(lone_bunch_threads) void settle(const __grid_constant__ Machine machine) {
    if (machine.clock->is_active) {
        run_stages<Real, Stages>(machine, machine.first_own + blockIdx.x);
    }
}

/// With one bunch, one block does all three stages. They are a long chain of small steps, each of which would wait for
/// global memory, so they work on copies in shared memory.
template <class Real>
__global__ __launch_bounds__(lone_bunch_threads) void settle_lone_bunch(const __grid_constant__ Machine original,
                                                                        const __grid_constant__ Staging staging) {
    extern __shared__ std::int64_t shared[];
    const Machine& machine = staging.copy_in(original, shared);
    if (machine.clock->is_active) {
        run_stages<Real, all_stages>(machine, blockIdx.x);
        staging.copy_out(shared);
    }
}

template <class Real>
class CudaStepper final : public OnBackend<Cuda, Stepper> {
public:
    CudaStepper() : OnBackend(Cuda()) {}

    /// Small enough to fill the chip several times over, and else large, since each tile pays for its sums.
    [[nodiscard]] int tile_for(double particles) const override {
        if (const double one_each = std::ceil(particles / ((backend_.multiprocessors() - 1.0) * tile_threads));
            one_each <= 4) { // a multiprocessor stays free for the kernel that follows
            return tile_threads * int(one_each);
        }
        const double even_share = particles / (12 * backend_.multiprocessors());
        return int(std::bit_floor(unsigned(std::clamp<double>(even_share, 2 * tile_threads, largest_tile))));
    }

    void start(const Machine& machine, const Exchange& exchange) override {
        staging_ = Staging(machine, sizeof(Real), backend_.shared_memory_per_block() - 1024);
        turn(machine, track<Real, false, 0>, exchange);
    }

    void run(const Machine& machine, std::int64_t turns, const Exchange& exchange) override {
        if (machine.is_divided()) { // the host has a part in each turn, so there is no graph
            for (std::int64_t count = 0; count < turns; ++count) {
                turn(machine, pass_for(machine), exchange);
            }
            return;
        }
        backend_.repeat(maths::parts_to_cover<std::int64_t>(turns, turns_per_graph), nullptr, [&] {
            for (int count = 0; count < turns_per_graph; ++count) {
                turn(machine, pass_for(machine), exchange);
            }
        });
    }

private:
    /// Fewer forms than the CPU has, since memory bounds the pass, and each form is long to compile.
    static auto pass_for(const Machine& machine) {
        constexpr int wakes = effect::dipole_wakes | effect::quadrupole_wakes;
        return (effects_of(machine) & wakes) != 0 ? track<Real, true, effect::all>
                                                  : track<Real, true, effect::all & ~wakes>;
    }

    void turn(const Machine& machine, void (*pass)(Machine), const Exchange& exchange) const {
        const auto threads = unsigned(std::min<std::int64_t>(
            tile_threads, maths::parts_to_cover<std::int64_t>(machine.particles, warp_size) * warp_size));
        const std::size_t bytes =
            deposits * machine.row * sizeof(Fixed<Real>) + machine.cavity_count * sizeof(RfKick<Real>);
        if (bytes + tile_threads / warp_size * sizeof(Moments<Real>) > most_shared_bytes_) {
            throw RunFailure(
                "this GPU has too little shared memory for model.slices.count; lower it, or use --backend cpu");
        }
        const auto bunches = unsigned(machine.own_bunches);
        if (machine.bunches == 1) {
            backend_.launch_early(pass, {unsigned(machine.tiles), threads, bytes}, machine);
            return backend_.launch_early(settle_lone_bunch<Real>, {1, lone_bunch_threads, staging_.bytes()}, machine,
                                         staging_);
        }
        backend_.launch(pass, {bunches * machine.tiles, threads, bytes}, machine);
        const unsigned crew = machine.is_point() ? 64 : 128;
        backend_.launch(settle<Real, sums>, {bunches, crew}, machine);
        if (machine.is_divided()) {
            exchange();
            backend_.launch(settle<Real, arrivals>, {1, 256}, machine);
        }
        backend_.launch(settle<Real, phasors>, {1, 256}, machine);
        backend_.launch(settle<Real, forces>, {bunches, crew}, machine);
    }

    std::size_t most_shared_bytes_ = backend_.shared_memory_per_block();
    Staging staging_;
};

} // namespace

std::unique_ptr<Stepper> cuda_stepper(Precision precision) {
    return stepper_in<Stepper, CudaStepper>(precision);
}

} // namespace lockstep::beams
