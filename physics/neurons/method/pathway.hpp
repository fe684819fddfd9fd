#pragma once

#include "physics/neurons/method/counting.hpp"

/// The synapses of a network, as the step reads them.
namespace lockstep::neurons {

/// The synapses from one population onto one receptor of another, in rows by source. A row is sorted by target.
struct Pathway {
    const std::int64_t* row_starts = nullptr;
    std::uint32_t* words = nullptr; ///< the target in the low bits, and above them the delay less `base_delay`
    std::int32_t* delays = nullptr; ///< in its place, where the word has too little room
    void* weights = nullptr;        ///< none if all are `weight`
    double weight = 0;
    double quanta_per_weight = 0;
    void* ring = nullptr; ///< of the receptor; none if the target is a source
    std::uint32_t slot_mask = 0;
    int stride = 0;
    int target_bits = 0;
    Step base_delay = 0;
    int target = 0;    ///< the population
    int dynamics = -1; ///< negative if the synapses are static

    [[nodiscard]] LOCKSTEP_HOST_DEVICE std::uint32_t target_in(std::uint32_t word) const {
        return word & ((1U << target_bits) - 1);
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Step delay_of(std::int64_t synapse, std::uint32_t word) const {
        return delays != nullptr ? delays[synapse] : base_delay + Step(word >> target_bits);
    }
};

/// A share of each row of a pathway, so that many warps can work on one spike.
struct Piece {
    int pathway = 0;
    std::int16_t number = 0;
    std::int16_t count = 1;
};

/// The latest spikes of each neuron of a population, in a ring, with the traces that they left.
struct History {
    void* events = nullptr;
    std::int32_t* counts = nullptr;
    int depth = 0; ///< a power of two
    int burst = 0; ///< the most that an epoch can add
};

/// Rates of decay are per step.
struct Stdp {
    double pre_decay = 0;
    double post_decay = 0;
    double triplet_decay = 0;
    double a_plus = 0;
    double a_minus = 0;
    double a_triplet = 0;
    double mu_plus = 0;
    double mu_minus = 0;
    double w_max = 0;
};

struct ShortTerm {
    double u = 1;
    double recovery = 0;
    double facilitation_decay = 0; ///< 0 if there is no facilitation
};

struct Dynamics {
    bool has_stdp = false;
    bool has_short_term = false;
    Step longest_delay = 0;
    Stdp stdp;
    ShortTerm short_term;
    History pre;
    History post;
};

/// One side of one pathway's dynamics.
struct SpikeMemory {
    int dynamics = 0;
    bool is_post = false;
};

} // namespace lockstep::neurons
