#pragma once

#include "physics/josephson/setup/flux_plan.hpp"
#include "physics/josephson/setup/setup.hpp"

namespace lockstep::josephson {

/// What the stages of forward flux have found so far. Trajectory k is a walker of replica k mod 16.
class FluxTally {
public:
    explicit FluxTally(const Setup& setup);

    /// Counts a finished stage. Each walker that has another to run gets an open record, and the state of a success.
    void hand_on(const Round& round, std::vector<Record>& records, std::vector<double>& readings);

    /// Of one replica: its flux out of the well a step, for stage 0, or its share of successes.
    [[nodiscard]] double factor(std::size_t ensemble, int stage, int replica) const {
        return factors_[first_factors_[ensemble] + std::size_t(stage) * replicas + replica];
    }

    void state(Archive& archive) { archive.array("flux/factors", factors_, first_factors_.back()); }

private:
    const Setup& setup_;
    std::vector<std::size_t> first_factors_{0}; ///< of each ensemble, and their end
    std::vector<double> factors_;
};

} // namespace lockstep::josephson
