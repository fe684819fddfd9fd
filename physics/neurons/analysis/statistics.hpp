#pragma once

#include "engine/model/sink.hpp"
#include "physics/neurons/solver/assembly.hpp"

/// The results, from integer counts or from sums in a fixed order, so that they are the same on every back end.
namespace lockstep::neurons {

/// The count, mean and spread of values that come one by one or in groups (Chan, Golub and LeVeque 1983).
class Moments {
public:
    void add(double mean, double count = 1, double squared_deviations = 0);

    [[nodiscard]] double mean() const { return count_ > 0 ? mean_ : maths::not_a_number; }
    [[nodiscard]] double std() const { return std::sqrt(squared_deviations_ / count_); }

private:
    double count_ = 0;
    double mean_ = 0;
    double squared_deviations_ = 0;
};

/// Values over the index of their neuron.
Curve by_neuron(std::vector<double> values);

/// Gives all of a population's results and curves but its correlation. Returns its number of spikes.
std::int64_t report_population(const std::string& name, std::span<const Tally> tallies, const Setup& setup, Step now,
                               Sink& sink);

/// A projection on the back end. Its plastic weights must have been caught up. All ranks ask it together.
class ProjectionView {
public:
    ProjectionView(int projection, const Setup& setup, const Assembly& assembly, Stepper& stepper);

    [[nodiscard]] std::int64_t count() const;
    [[nodiscard]] double mean_weight() const { return sums(false).weights.mean(); }

    /// The synapses of each source.
    [[nodiscard]] std::vector<std::int64_t> outdegrees() const;

    void report(Sink& sink) const;

private:
    struct Sums {
        Moments weights;
        double delay_steps = 0;
    };

    [[nodiscard]] Sums sums(bool with_spread) const;
    [[nodiscard]] std::vector<std::int64_t> indegrees(int place) const;
    [[nodiscard]] Curve weight_by_target() const;
    [[nodiscard]] std::vector<Values> synapse_table() const;

    const Named<ProjectionSettings>& named_;
    const Setup& setup_;
    Stepper& stepper_;
    std::vector<const Wired*> pathways_;
};

} // namespace lockstep::neurons
