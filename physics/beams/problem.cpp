#include "physics/beams/problem.hpp"

#include "engine/scenario/units.hpp"
#include "physics/beams/analysis/frames.hpp"
#include "physics/beams/outputs.hpp"
#include "physics/beams/simulation.hpp"

#include <fmt/core.h>

namespace lockstep::beams {
namespace {

class BeamProblem final : public Problem {
public:
    BeamProblem(Node& model, Reading& reading) {
        reading.attempt(model, [&] { model_keys().read(model, settings_, reading); });
        is_sound_ = reading.is_model_sound();
    }

    [[nodiscard]] Timekeeping timekeeping() const override { return {.frames = 20, .sample_interval = "10 steps"}; }
    [[nodiscard]] Outputs outputs() const override { return outputs_of(settings_); }

    [[nodiscard]] Memory memory(Backend backend, const RunSettings& run) const override {
        if (!is_sound_ || settings_.ring.energy <= settings_.ring.rest_energy) {
            return {};
        }
        const auto particles = double(settings_.beam.particles_per_bunch);
        const double bunches = likely_bunches();
        const double beam = bunches * particles * double(axis::count * bytes_of(run.precision));
        const double own_bunches = std::ceil(bunches / run.ranks.count);
        const double stepping = beam * own_bunches / bunches +
                                bunches * (100 * double(settings_.slice_count) + 10'000) + table_bytes() +
                                pickup_bytes(bunches) + 40e6;
        const double history = history_bytes(run, bunches);
        // While the bunches are drawn, each thread holds one in double precision.
        const double host =
            std::max(run.ranks.is_first() ? beam / 3 : 0, std::min(own_bunches, 16.0) * particles * 64) +
            (run.ranks.is_first() ? 4 * history : 0) + 2 * table_bytes() + pickup_bytes(bunches);
        return backend == Backend::cpu ? Memory{host + stepping, 0, beam + history}
                                       : Memory{host, stepping, beam + history};
    }

    void prepare(const RunSettings& run, Reading& reading) override {
        if (is_sound_) {
            setup_.run = run;
            prepare_setup(setup_, reading);
        }
    }

    [[nodiscard]] Effort effort(const RunSettings& run) const override {
        return effort_at({.core_rate = 3e7, .gpu_rate = 4e10, .gpu_step = 15e-6}, run);
    }

    [[nodiscard]] Estimate estimate() const override {
        std::vector<Fact> facts{
            {"bunches", fmt::format("{} in {} buckets of {}", setup_.bunches(), setup_.harmonic_number(),
                                    readable(setup_.ring.bucket, units::time))},
            {"slip factor", readable(setup_.ring.slip, units::none)},
            {"with no current", fmt::format("synchrotron tune {:.5g}, bunch length {}", setup_.synchrotron_tune,
                                            readable(setup_.natural_length, units::time))}};
        if (setup_.nodes > 1) {
            facts.push_back(
                {"grid", fmt::format("{} nodes, {} apart", setup_.nodes, readable(setup_.spacing, units::time))});
        }
        facts.insert(facts.end(), setup_.wakes.facts.begin(), setup_.wakes.facts.end());
        return {.items = double(setup_.particles()) * setup_.bunches(),
                .field_points = double(shown_per_bunch(setup_)) * setup_.bunches(),
                .step = setup_.ring.period,
                .facts = facts,
                .steps = double(setup_.end),
                .table_bytes = history_bytes(setup_.run, setup_.bunches())};
    }

    [[nodiscard]] Refinement refinement() const override {
        if (settings_.beam.particles_per_bunch == 1) {
            return {.kept = {"each bunch is a point, and a step is a turn"}};
        }
        return {.keys = {{"model.slices.count", 2}, {"model.beam.particles_per_bunch", 4}}, .scatter_ratio = 0.5};
    }

    [[nodiscard]] std::unique_ptr<Simulation> start(const Execution& execution) const override {
        return start_simulation(setup_, execution);
    }

private:
    /// A fill with a fault is reported by `prepare`.
    [[nodiscard]] double likely_bunches() const {
        try {
            return double(fill_of(settings_).buckets.size());
        } catch (const InputError&) {
            return 1;
        }
    }

    /// Of the wake tables' kicks between bunches.
    [[nodiscard]] double table_bytes() const {
        double turns = 0;
        for (const auto& wake : settings_.wakes) {
            turns = std::max(turns, double(wake.value.memory));
        }
        return turns * double(settings_.ring.harmonic_number) * double(component::count * sizeof(double));
    }

    [[nodiscard]] double pickup_bytes(double bunches) const {
        double turns = table_bytes() / double(settings_.ring.harmonic_number * component::count * sizeof(double));
        for (const auto& [name, feedback] : settings_.feedback) {
            turns = std::max(turns, double(feedback.delay + feedback.taps.size()));
        }
        return turns * bunches * sizeof(Pickup);
    }

    [[nodiscard]] double history_bytes(const RunSettings& run, double bunches) const {
        const Ring ring(settings_.ring);
        const double samples = run.end.is_endless() ? 0
                                                    : double(ring.turns_in(run.end)) /
                                                          std::max(1.0, double(ring.turns_in(run.series_every)));
        const double nodes = settings_.beam.particles_per_bunch == 1 ? 1 : double(settings_.slice_count);
        return (samples + 1) * (bunches * sizeof(Bunch) + 2 * nodes * sizeof(double));
    }

    Settings settings_;
    bool is_sound_ = false;
    Setup setup_{settings_};
};

} // namespace

std::unique_ptr<Problem> read_problem(Node& model, Reading& reading) {
    return std::make_unique<BeamProblem>(model, reading);
}

} // namespace lockstep::beams
