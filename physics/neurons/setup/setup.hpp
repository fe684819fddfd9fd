#pragma once

#include "engine/compute/named_key.hpp"
#include "engine/model/problem.hpp"
#include "physics/neurons/settings.hpp"
#include "physics/neurons/setup/column.hpp"

/// A network in whole steps and with every value of a neuron drawn, on the host. Only its wiring is still to be made.
namespace lockstep::neurons {

struct ReceptorSetup {
    Receptor receptor;
    std::vector<Column> parameters;
};

struct EquationsSetup {
    Equations equations;
    std::vector<bytecode::Assignment> code;
    int registers = 0;
};

struct PopulationSetup {
    Population population; ///< without its arrays, and its parts of the network's tables
    std::vector<Column> parameters;
    std::vector<ReceptorSetup> receptors;
    std::vector<Column> start; ///< for each row of the state
    std::optional<EquationsSetup> equations;
    std::optional<Formula> rate;
    std::vector<std::int64_t> train_starts;
    std::vector<Step> trains;

    // What bounds the spikes of one neuron.
    std::int64_t most_in_a_step = 1;
    std::int64_t most_in_all = last_possible_step;
    std::int64_t shortest_interval = 1;

    [[nodiscard]] std::int64_t most_spikes_in(std::int64_t steps) const {
        return std::min(most_in_all, most_in_a_step * maths::parts_to_cover(steps, shortest_interval));
    }
};

/// An input onto one population.
struct InputSetup {
    Input input;
    int population = 0;
    int receptor = -1; ///< of a Poisson input
    std::vector<Column> parameters;
    std::vector<std::uint32_t> thresholds;
    std::optional<Formula> formula;
};

/// Sorted by source and then by target. There may be no weights or no delays.
struct SynapseList {
    std::vector<std::uint64_t> pairs;
    std::vector<double> weights;
    std::vector<double> delays;
};

/// The part of a projection that ends on one receptor of one population.
struct PathwaySetup {
    int projection = 0;
    int place = 0; ///< of its target among the projection's
    int source = 0;
    int target = 0;
    int receptor = -1;
    std::string name; ///< that its draws are keyed by
    std::optional<SynapseList> list{};
};

/// Where a fault of a projection is shown, if it is only found while the wiring is made.
struct ProjectionPlaces {
    Diagnostic rule;
    Diagnostic weight;
    Diagnostic delay;
};

struct Setup {
    const Settings& settings;
    RunSettings run{};
    double step = 0;
    Step end = 0;
    Step analysis_from = 0;
    std::vector<PopulationSetup> populations{};
    std::vector<InputSetup> inputs{};
    std::vector<PathwaySetup> pathways{};
    std::vector<ProjectionPlaces> places{};

    [[nodiscard]] std::int64_t neurons() const {
        return populations.back().population.first + populations.back().population.size;
    }
    [[nodiscard]] const ProjectionSettings& projection_of(const PathwaySetup& pathway) const {
        return settings.projections[pathway.projection].value;
    }
};

inline constexpr double default_step = 1e-4;

/// How many bits the index of a neuron among so many takes.
inline int bits_for(std::int64_t neurons) {
    return int(std::bit_width(std::uint64_t(neurons - 1)));
}

/// The neurons of a population that a rank advances. Ranges rise with the rank, and small populations go to different
/// ranks.
Part neurons_of(int rank, int ranks, int population, int size);

/// The weights that a projection may have.
Range weight_range(const ProjectionSettings& projection);

/// Gathers the fixed durations that are not whole numbers of steps, for one warning.
class OffGrid {
public:
    explicit OffGrid(double step) : step_(step) {}

    void check(const std::string& path, double duration);
    void warn(Reading& reading) const;

private:
    double step_;
    std::vector<std::pair<std::string, double>> found_;
};

/// What each part of the set-up works with.
struct Preparation {
    Setup& setup;
    Reading& reading;
    OffGrid off_grid;
};

PopulationSetup prepare_population(int place, Preparation& preparation);
void prepare_source(int place, PopulationSetup& source, Preparation& preparation);
EquationsSetup write_equations(const CustomSettings& custom);
void prepare_inputs(Preparation& preparation);
void prepare_projection(int place, Preparation& preparation);

/// Reads the list or the edges of a projection, for each of its pathways.
std::vector<PathwaySetup> with_lists(const PathwaySetup& pathway, const Setup& setup);

/// Throws an InputError at the first of many times of the run at which a formula of t is out of range.
void check_over_time(const std::function<double(double)>& signal, Part steps, double step, Range range,
                     const std::string& unit);

void prepare_setup(Setup& setup, Reading& reading);

} // namespace lockstep::neurons
