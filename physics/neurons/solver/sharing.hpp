#pragma once

#include "engine/compute/division.hpp"
#include "physics/neurons/solver/assembly.hpp"

/// Each rank advances a range of each population, and holds the synapses that end there. Arrays over the neurons have
/// their whole length on every rank, and only its own range is kept up to date.
namespace lockstep::neurons {

/// Of an array that has `rows` rows of `stride` neurons, with `width` values for each.
Division by_neurons(const Setup& setup, int population, std::size_t rows, std::size_t stride, std::size_t width = 1);

/// Of an array over the synapses of a pathway. All ranks call it.
Division by_synapses(const Wired& wired, const AnyBackend& backend, const Ranks& ranks);

/// Brings the other ranks' ranges into the first rank's array.
template <class T>
void make_whole(T* array, const Division& division, const AnyBackend& backend) {
    if (division.ranks.are_many()) {
        std::vector<T> own(division.own_length());
        division.pick(division.ranks.own, backend.view(array, division.whole).get(), own.data());
        backend.upload(array, std::span<const T>(division.gather(std::move(own))));
    }
}

/// The same for the state and the tallies of all neurons.
void make_neurons_whole(const Setup& setup, const Assembly& assembly, const AnyBackend& backend);

/// Takes a divided network through batches. The ranks exchange their spikes after each epoch.
class SpikeExchange {
public:
    SpikeExchange(const Assembly& assembly, Stepper& stepper, const RunSettings& run)
        : network_(assembly.network), stepper_(stepper), ranks_(run.ranks), precision_(run.precision) {}

    /// Only the first rank's result has the spikes.
    BatchResult advance(const Batch& batch);

private:
    /// Returns the spikes of all ranks, and notes their faults.
    std::vector<Spike> exchange(const BatchResult& own, BatchResult& result) const;

    const Network& network_;
    Stepper& stepper_;
    Ranks ranks_;
    Precision precision_;
    std::vector<Spike> log_;
};

} // namespace lockstep::neurons
