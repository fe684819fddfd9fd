#pragma once

#include "physics/neurons/method/pathway.hpp"
#include "physics/neurons/method/population.hpp"

/// A network as the step reads it: small tables that point to the arrays of a back end. An array of `void` holds
/// numbers of the run's precision, so that the host's code is the same for both.
namespace lockstep::neurons {

/// What a kernel may have to do beside `lif` neurons, sources, constant inputs and static synapses. One that is built
/// for less is faster.
namespace feature {
enum : unsigned {
    adex = 1,
    izhikevich = 2,
    hodgkin_huxley = 4,
    custom = 8,
    varied_parameters = 16,
    formulas = 32,
    dynamic_synapses = 64,
    all = 127,
};
} // namespace feature

/// A row of the state of one neuron. Those of a population are sorted by neuron.
struct Probe {
    int neuron = 0;
    int row = 0;
};

struct Network {
    double step = 0;
    Step analysis_from = 0;
    int epoch = 1;
    int population_count = 0;
    int probe_count = 0;
    int tiles = 0;
    int most_pieces = 0; ///< of any population
    unsigned features = 0;

    // The tables lie together in one block, so that a kernel can take them into shared memory.
    const void* block = nullptr;
    int block_bytes = 0;
    const Population* populations = nullptr;
    const Receptor* receptors = nullptr;
    const Input* inputs = nullptr;
    const std::uint32_t* thresholds = nullptr;
    const Equations* equations = nullptr;
    const Pathway* pathways = nullptr;
    const Piece* pieces = nullptr;
    const Dynamics* dynamics = nullptr;
    const SpikeMemory* memories = nullptr;
    const Probe* probes = nullptr;
    const void* shared_parameters = nullptr;        ///< each repeated for the lanes of a block
    const void* const* varied_parameters = nullptr; ///< for each, its values by neuron if they differ

    /// The last population whose `first`, or `first_tile`, is at most `number`.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE const Population& population_at(int Population::*start, int number) const {
        int found = 0;
        for (int left = population_count; left > 1;) {
            const int half = left / 2;
            found += populations[found + half].*start <= number ? half : 0;
            left -= half;
        }
        return populations[found];
    }
};

/// Ordered by step and then by neuron.
struct Spike {
    std::uint64_t bits;

    /// `opens_epoch` marks a neuron's first spike of an epoch.
    static LOCKSTEP_HOST_DEVICE Spike of(Step step, int neuron, bool opens_epoch = false) {
        return {std::uint64_t(step) << 32 | std::uint32_t(neuron) << 1 | (opens_epoch ? 1U : 0U)};
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Step step() const { return Step(bits >> 32); }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE int neuron() const { return int(std::uint32_t(bits) >> 1); }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool opens_epoch() const { return (bits & 1) != 0; }
};

/// The steps that are asked for at one time.
struct Batch {
    Step first = 1;
    Step last = 0;
    Step caught_up = 0;           ///< every plastic weight has felt the spikes that arrived by this step
    std::int64_t most_spikes = 0; ///< it ends with the epoch that passes this
    void* samples = nullptr;      ///< by [step - first][probe]
};

} // namespace lockstep::neurons
