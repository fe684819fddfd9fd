#include "physics/radio/problem.hpp"

#include "physics/radio/outputs.hpp"
#include "physics/radio/simulation.hpp"
#include "physics/radio/solver/stepper.hpp"

namespace lockstep::radio {
namespace {

class RadioProblem final : public Problem {
public:
    RadioProblem(Node& model, Reading& reading) {
        read_profile_files(model, settings_, reading);
        reading.attempt(model, [&] { model_keys().read(model, settings_, reading); });
        read_transmitter_table(settings_, reading);
        is_sound_ = reading.is_model_sound();
    }

    [[nodiscard]] Timekeeping timekeeping() const override {
        return {.end = Timekeeping::End::timeless, .unit = "", .shared_clock = false};
    }
    [[nodiscard]] Outputs outputs() const override { return outputs_of(settings_); }

    /// The sizes are known only once the files are open, and the set-up tests the room itself.
    [[nodiscard]] Memory memory(Backend backend, const RunSettings& run) const override {
        const double cells = setup_.map ? double(setup_.map->cells()) : 0;
        const auto ground = double(setup_.arrays.bytes());
        const double batch =
            std::min<double>(cells / run.ranks.count, most_tiles * tile_cells) * 5 * double(bytes_of(run.precision));
        const double kept = run.frame_every ? cells * double(bytes_of(run.precision)) : 0;
        return {ground + batch + (run.ranks.is_first() ? 7 * kept : 0), backend == Backend::cuda ? ground + batch : 0,
                5 * kept};
    }

    void prepare(const RunSettings& run, Reading& reading) override {
        if (is_sound_) {
            setup_.run = run;
            prepare_setup(setup_, reading);
        }
        if (!reading.has_errors()) {
            require_memory(memory(run.backend, run).host - double(setup_.arrays.bytes()), "the map");
        }
    }

    [[nodiscard]] Effort effort(const RunSettings& /*run*/) const override {
        double samples = 0;
        for (const Site& site : setup_.sites) {
            samples += setup_.map ? likely_samples(site, *setup_.map) : 0;
        }
        return Pace{.core_rate = 1.5e8, .gpu_rate = 2.5e11}.effort(samples, 1);
    }

    [[nodiscard]] Estimate estimate() const override {
        const double cells = setup_.map ? double(setup_.map->cells()) : 0;
        return {.items = cells, .field_points = cells, .step = 1, .facts = setup_.facts};
    }

    [[nodiscard]] Refinement refinement() const override {
        Refinement refinement{.keys = {{"model.terrain.profile_step", 0.5}}, .counters = {"map.samples"}};
        const auto has_own_profile = [](const auto& link) { return link.value.profile.has_value(); };
        if (!settings_.has_map() && settings_.points.empty() && settings_.drive_tests.empty() &&
            std::ranges::all_of(settings_.links, has_own_profile)) {
            refinement.keys.clear();
        } else if (settings_.has_terrain()) {
            refinement.kept.emplace_back("the cells of the terrain and of the map stay as they are");
        }
        if (std::ranges::any_of(settings_.links, has_own_profile)) {
            refinement.kept.emplace_back("a link with a profile of its own keeps its points");
        }
        return refinement;
    }

    [[nodiscard]] std::unique_ptr<Simulation> start(const Execution& execution) const override {
        return start_simulation(setup_, execution);
    }

private:
    /// Of the profiles from one site. A path costs some samples more than it has.
    [[nodiscard]] double likely_samples(const Site& site, const Lattice& map) const {
        constexpr double for_each_path = 20;
        const Ground& ground = setup_.network.ground;
        const double cell = map.height * (ground.is_geographic ? earth_radius * degree : 1);
        const double paths = std::min(double(map.cells()), maths::pi * std::pow(site.radius / cell, 2));
        const double mean_distance = cell * std::sqrt(paths) / 2.5;
        return paths * (for_each_path + (site.model.needs_profile() ? mean_distance / ground.profile_step : 0));
    }

    Settings settings_;
    bool is_sound_ = false;
    Setup setup_{settings_};
};

} // namespace

std::unique_ptr<Problem> read_problem(Node& model, Reading& reading) {
    return std::make_unique<RadioProblem>(model, reading);
}

} // namespace lockstep::radio
