#pragma once

#include "engine/model/sink.hpp"
#include "physics/neurons/analysis/correlation.hpp"
#include "physics/neurons/setup/setup.hpp"

namespace lockstep::neurons {

/// What is made of the spikes as they come: the rates of the populations, their correlations, and the recorded lists.
class Activity {
public:
    explicit Activity(const Setup& setup);

    /// Takes spikes in their order.
    void add(std::span<const Spike> spikes);

    /// Appends the rate of each population since the last sample, and starts counting anew.
    void sample(Step now, std::vector<double>& row);

    /// Hands out the spikes that have been recorded since the last time.
    void publish(Sink& sink);

    [[nodiscard]] double correlation(int population, Step now) const;

    void state(Archive& archive);

private:
    /// How many bins of the correlation have passed at the end of a step.
    [[nodiscard]] double bins_by(Step step) const;

    const Setup& setup_;
    std::vector<int> firsts_;  ///< the first neuron of each population, and then the number of all
    std::vector<int> list_of_; ///< for each population, or -1
    std::vector<SpikeList> lists_;
    std::vector<Correlation> correlations_;
    std::vector<std::int64_t> counts_;
    Step sampled_ = 0;
};

} // namespace lockstep::neurons
