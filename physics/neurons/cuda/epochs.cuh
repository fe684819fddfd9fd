#pragma once

#include "engine/compute/grid_barrier.cuh"
#include "physics/neurons/method/delivery.hpp"
#include "physics/neurons/method/step.hpp"

/// One kernel runs a whole batch. In each epoch a thread advances a neuron, all meet, a warp delivers a piece of a
/// spike, and all meet again.
namespace lockstep::neurons {

inline constexpr int lanes_per_warp = 32;

/// What the threads tell one another, and the host. It is zero at a launch that advances.
struct Bulletin {
    std::int64_t spikes;
    std::uint64_t inverted_fault; ///< so that the first is the greatest
    std::uint64_t history_is_full;
    Step last;
    alignas(128) unsigned arrivals;
};

struct Launch {
    Network network;
    Batch batch;
    Spike* log;
    Bulletin* bulletin;
    bool stages_tables;

    // A divided network has a launch for each half of an epoch. For the second, the host fills the log.
    bool advances = true;
    bool delivers = true;
};

struct DeviceOutbox {
    Spike* log;
    Bulletin* bulletin;

    __device__ void spike(Spike spike) const { log[fetch_add(bulletin->spikes, 1)] = spike; }
    __device__ void fault(Spike spike) const { raise_to(bulletin->inverted_fault, ~spike.bits); }
    __device__ void history_is_full() const { raise_to(bulletin->history_is_full, 1); }
};

/// A barrier empties the first-level cache, so tables in global memory would be fetched again in every step.
__device__ __forceinline__ Network staged(Network network) {
    extern __shared__ std::uint64_t stage[];
    for (int word = threadIdx.x; word < network.block_bytes / 8; word += blockDim.x) {
        stage[word] = static_cast<const std::uint64_t*>(network.block)[word];
    }
    __syncthreads();
    const auto move = [&]<class T>(const T*& table) {
        const int offset = int(reinterpret_cast<const char*>(table) - static_cast<const char*>(network.block));
        table = reinterpret_cast<const T*>(reinterpret_cast<const char*>(stage) + offset);
    };
    move(network.populations);
    move(network.receptors);
    move(network.inputs);
    move(network.thresholds);
    move(network.equations);
    move(network.pathways);
    move(network.pieces);
    move(network.dynamics);
    move(network.memories);
    move(network.probes);
    move(network.shared_parameters);
    move(network.varied_parameters);
    return network;
}

/// Consecutive numbers go to different blocks, so that little work is spread over all multiprocessors.
struct Warp {
    int number = int(threadIdx.x / lanes_per_warp * gridDim.x + blockIdx.x);
    int count = int(blockDim.x / lanes_per_warp * gridDim.x);
    int lane = int(threadIdx.x % lanes_per_warp);
};

/// Each lane asks for several synapses before it needs the first.
template <class Real>
__device__ __forceinline__ void deliver_static(const Pathway& pathway, std::int64_t first, std::int64_t end, int stride,
                                               Step step) {
    constexpr int ahead = 4;
    for (; first < end; first += ahead * stride) {
        std::array<Synapse<Real>, ahead> synapses;
#pragma unroll
        for (int turn = 0; turn < ahead; ++turn) {
            synapses[turn] = synapse_at<Real>(pathway, maths::min(first + turn * stride, end - 1));
        }
#pragma unroll
        for (int turn = 0; turn < ahead; ++turn) {
            if (first + turn * stride < end) {
                transmit(pathway, synapses[turn], step);
            }
        }
    }
}

template <class Real, class Repertoire>
__device__ __forceinline__ void deliver_piece(const Network& network, Spike spike, int number, int lane, Epoch epoch,
                                              Step caught_up) {
    const Population& source = network.population_at(&Population::first, spike.neuron());
    if (number >= source.pieces.count) {
        return;
    }
    const Piece piece = network.pieces[source.pieces.first + number];
    const Pathway pathway = network.pathways[piece.pathway];
    const int neuron = spike.neuron() - source.first;
    const std::int64_t first = pathway.row_starts[neuron] + piece.number * lanes_per_warp + lane;
    const std::int64_t end = pathway.row_starts[neuron + 1];
    const int stride = piece.count * lanes_per_warp;
    if ((Repertoire::features & feature::dynamic_synapses) == 0 || pathway.dynamics < 0) {
        deliver_static<Real>(pathway, first, end, stride, spike.step());
    } else if (spike.opens_epoch()) {
        const Dynamics& dynamics = network.dynamics[pathway.dynamics];
        const Recent<PreSpike<Real>> pre(dynamics.pre, neuron);
        const std::int32_t first_spike = pre.first_after(epoch.first - 1);
        for (std::int64_t index = first; index < end; index += stride) {
            transmit_dynamic(pathway, dynamics, index, pre, first_spike, caught_up);
        }
    }
}

template <class Real, class Repertoire>
__device__ __forceinline__ void deliver_spikes(const Network& network, const Spike* spikes, std::int64_t count,
                                               Epoch epoch, Step caught_up) {
    const Warp warp;
    const int pieces = network.most_pieces;
    if (pieces == 0) {
        return;
    }
    std::int64_t spike = warp.number / pieces;
    for (int piece = warp.number % pieces; spike < count;) {
        deliver_piece<Real, Repertoire>(network, spikes[spike], piece, warp.lane, epoch, caught_up);
        piece += warp.count % pieces;
        spike += warp.count / pieces + (piece >= pieces ? 1 : 0);
        piece -= piece >= pieces ? pieces : 0;
    }
}

template <class Real, class Repertoire>
__device__ __forceinline__ void advance_tiles(const Network& network, const Batch& batch, Epoch epoch,
                                              const DeviceOutbox& outbox) {
    const Warp warp;
    for (int tile = warp.number; tile < network.tiles; tile += warp.count) {
        const Population& population = network.population_at(&Population::first_tile, tile);
        const int neuron = (tile - population.first_tile) * lanes_per_warp + warp.lane;
        if (population.own.holds(neuron)) {
            advance_block(Block<Real, 1, Repertoire>{{}, network, population, neuron}, batch, epoch, outbox);
        }
    }
}

/// With no features the tables are always staged, which the compiler then knows.
template <class Real, class Repertoire>
__device__ __forceinline__ void run_epochs(const Launch& launch) {
    const Network network = Repertoire::features == 0 || launch.stages_tables ? staged(launch.network) : launch.network;
    const Batch& batch = launch.batch;
    GridBarrier barrier(&launch.bulletin->arrivals);
    std::int64_t delivered = 0;
    Step last = batch.first - 1;
    for (bool goes_on = true; goes_on;) {
        const Epoch epoch{last + 1, maths::min(batch.last, last + network.epoch)};
        if (launch.advances) {
            advance_tiles<Real, Repertoire>(network, batch, epoch, {launch.log, launch.bulletin});
        }
        barrier.wait();
        const std::int64_t logged = launch.bulletin->spikes;
        const bool must_stop = (launch.bulletin->inverted_fault | launch.bulletin->history_is_full) != 0;
        deliver_spikes<Real, Repertoire>(network, launch.log + delivered, launch.delivers ? logged - delivered : 0,
                                         epoch, batch.caught_up);
        delivered = logged;
        last = epoch.last;
        goes_on = last < batch.last && logged <= batch.most_spikes && !must_stop;
        barrier.wait();
    }
    if (blockIdx.x == 0 && threadIdx.x == 0) {
        launch.bulletin->last = last;
    }
}

} // namespace lockstep::neurons
