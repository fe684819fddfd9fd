#pragma once

#include "physics/heart/outputs.hpp"
#include "physics/heart/solver/state.hpp"

namespace lockstep::heart {

/// Takes the samples of the first group of series, at exact multiples of their interval.
class Sampler {
public:
    Sampler(const Setup& setup, const Heart& heart, Stepper& stepper);

    /// The first that has not been asked for.
    [[nodiscard]] std::int64_t next() const { return next_; }

    /// Asks the back end for those up to a time. There is room for those of a batch.
    void sample_until(double time);

    /// The rows of those that have been asked for since the last call.
    std::vector<double> collect();

    void state(Archive& archive);

private:
    const Heart& heart_;
    Stepper& stepper_;
    Precision precision_;
    std::vector<Lead> leads_;
    EcgSums sums_;
    double* rows_;
    std::int64_t next_ = 0;
    std::int64_t collected_ = 0;
    std::int64_t depolarised_ = 0; ///< voxels, at the last that was collected
};

} // namespace lockstep::heart
