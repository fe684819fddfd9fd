#pragma once

#include "engine/compute/any_backend.hpp"
#include "physics/neurons/setup/wiring/synapse_jobs.hpp"

#include <optional>
#include <string>
#include <variant>

namespace lockstep::neurons {

using Job = std::variant<CountTosses, DealSources, FillRows, DrawSources, TossByDistance, FindRows, TakeTargets,
                         DrawWeightsAndDelays, SumByTarget, SumStretches, CatchUp>;

/// What came of a batch. It may have ended early, with an epoch.
struct BatchResult {
    Step last = 0;
    std::span<const Spike> spikes; ///< in order; good until the next batch
    std::optional<Spike> fault;    ///< the first state that was not finite
    bool history_is_full = false;
};

/// What a back end must know of a network before the first batch.
struct Workload {
    double synapses = 0; ///< of this rank, as are the tiles
    int tiles = 0;
    std::int64_t most_spikes = 0; ///< that a batch can hold
    std::string repertoire;       ///< its source, if it is worth compiling one
};

/// A back end's traversal of a network.
class Stepper : public AnyBackend {
public:
    /// How many neurons a block has.
    [[nodiscard]] virtual int block_width() const = 0;

    /// How many lanes should share a row of this mean length.
    [[nodiscard]] virtual int lanes_for(double row_length) const = 0;

    virtual void run(const Job& job, std::int64_t count) = 0;

    /// Returns what it has to warn of, or nothing.
    virtual std::string prepare(const Network& network, const Workload& workload) = 0;
    virtual BatchResult advance(const Network& network, const Batch& batch) = 0;

    // The two halves of one epoch, for a network that is divided among ranks. The first gives each neuron's spikes in
    // their order. The second takes those of all ranks, with each neuron's together if there are dynamic synapses.
    virtual BatchResult advance_own(const Network& network, const Batch& epoch) = 0;
    virtual void deliver(const Network& network, const Batch& epoch, std::span<const Spike> spikes) = 0;
};

std::unique_ptr<Stepper> cpu_stepper(Precision precision, int threads);
std::unique_ptr<Stepper> cuda_stepper(Precision precision);

/// The GPU's kernel around the source of a repertoire.
std::vector<char> compile_kernel(const std::string& repertoire, Precision precision, int capability);

} // namespace lockstep::neurons
