#pragma once

#include "physics/josephson/setup/setup.hpp"

namespace lockstep::josephson {

/// What a checkpoint holds of the trajectories of all ranks. Only the first has it.
struct Trajectories {
    std::vector<Record> records;
    std::vector<double> readings;
    std::vector<Lane> lanes{};

    struct Steps {
        std::int64_t sum = 0;
        std::int64_t most = 0;
    };

    /// By the records of those that have ended.
    [[nodiscard]] Steps steps_of(std::span<const Ensemble> ensembles) const;

    void state(Archive& archive, const Setup& setup);

    /// For a later end. A trajectory that has ended keeps no state. But it depends on nothing else, so it can be run
    /// again from its start. The watched ones all are, and take no sample twice. Returns the steps of those that stay
    /// ended.
    std::int64_t reopen(const Setup& setup);
};

/// Returns whether the run has a later end than its checkpoint.
bool transfer_ends(Archive& archive, const Setup& setup);

} // namespace lockstep::josephson
