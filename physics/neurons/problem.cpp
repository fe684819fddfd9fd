#include "physics/neurons/problem.hpp"

#include "physics/neurons/keys/keys.hpp"
#include "physics/neurons/outputs.hpp"
#include "physics/neurons/setup/sizes.hpp"
#include "physics/neurons/simulation.hpp"

#include <fmt/core.h>

namespace lockstep::neurons {
namespace {

constexpr double likely_rate = 5; ///< of a neuron's spikes, which is not known beforehand

class NetworkProblem final : public Problem {
public:
    NetworkProblem(Node& model, Reading& reading) {
        if (reading.attempt(model, [&] { model_keys().read(model, settings_, reading); })) {
            check_size(reading);
        }
        is_sound_ = reading.is_model_sound();
    }

    [[nodiscard]] Timekeeping timekeeping() const override { return {.sample_interval = "1 ms"}; }
    [[nodiscard]] Outputs outputs() const override { return outputs_of(settings_); }

    [[nodiscard]] Memory memory(Backend backend, const RunSettings& run) const override {
        return is_sound_ ? memory_needed(settings_, backend, run) : Memory();
    }

    void prepare(const RunSettings& run, Reading& reading) override {
        if (is_sound_) {
            setup_.run = run;
            prepare_setup(setup_, reading);
        }
    }

    [[nodiscard]] Effort effort(const RunSettings& /*run*/) const override {
        constexpr double events_per_update = 5; // that cost as much as one step of a lif neuron
        double updates = 0;
        for (const auto& [name, population] : settings_.populations) {
            const Model model = population.neuron.model;
            const bool is_light = model == Model::lif || model == Model::izhikevich || population.neuron.is_source();
            updates += double(population.size) * (is_light ? 1 : 10);
        }
        for (const PathwaySetup& pathway : setup_.pathways) {
            const double synapses = expected_synapses(settings_, pathway, setup_.run.seed);
            updates += synapses * likely_rate * setup_.step / events_per_update;
        }
        return Pace{.core_rate = 1e8, .gpu_rate = 5e10, .gpu_step = 3e-6}.effort(updates * setup_.end, setup_.end);
    }

    [[nodiscard]] Estimate estimate() const override {
        constexpr double bytes_per_spike = 14; // in a piece and in the file, on average
        double synapses = 0;
        double bytes = 32 * double(setup_.neurons());
        bool is_exact = true;
        for (const PathwaySetup& pathway : setup_.pathways) {
            const ProjectionSettings& projection = setup_.projection_of(pathway);
            const double count = expected_synapses(settings_, pathway, setup_.run.seed);
            synapses += count;
            bytes += 16 * double(settings_.population(pathway.target).size) + (projection.stdp ? 24 * count : 0);
            is_exact &= projection.rule.type != Rule::Type::bernoulli;
        }
        for (const int population : settings_.recorded) {
            bytes += double(settings_.population(population).size) * setup_.end * setup_.step * likely_rate *
                     bytes_per_spike;
        }
        return {.items = double(setup_.neurons()),
                .field_points = double(setup_.neurons()),
                .step = setup_.step,
                .facts = {{"synapses", fmt::format("{}{:.0f}", is_exact ? "" : "about ", synapses)}},
                .steps = setup_.end,
                .table_bytes = bytes};
    }

    [[nodiscard]] Refinement refinement() const override {
        Refinement refinement{
            .halves_step = true, .keeps_sampling = true, .counters = {"spike_checksum"}, .scatter_ratio = 1};
        refinement.kept = {"output.series.every stays, since it is the bin of the rates; a measure of a probe has the "
                           "error of that sampling too"};
        for (const auto& [name, projection] : settings_.projections) {
            if (!projection.delay) {
                refinement.kept.push_back("the projection " + name +
                                          " has no key delay; where that means one step, it is halved too");
            }
        }
        return refinement;
    }

    [[nodiscard]] std::unique_ptr<Simulation> start(const Execution& execution) const override {
        return start_simulation(setup_, execution);
    }

private:
    void check_size(Reading& reading) const {
        double neurons = 0;
        for (const auto& population : settings_.populations) {
            neurons += double(population.value.size);
        }
        if (settings_.populations.empty()) {
            reading.error("model.populations", "there are no neurons", "add a population, or a circuit under sonata");
        } else if (neurons > most_neurons) {
            reading.error("model.populations", fmt::format("a network has at most {:.0f} neurons", most_neurons));
        }
    }

    Settings settings_;
    bool is_sound_ = false;
    Setup setup_{settings_};
};

} // namespace

std::unique_ptr<Problem> read_problem(Node& model, Reading& reading) {
    return std::make_unique<NetworkProblem>(model, reading);
}

} // namespace lockstep::neurons
