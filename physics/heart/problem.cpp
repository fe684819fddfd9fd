#include "physics/heart/problem.hpp"

#include "physics/heart/outputs.hpp"
#include "physics/heart/simulation.hpp"

namespace lockstep::heart {
namespace {

class HeartProblem final : public Problem {
public:
    HeartProblem(Node& model, Reading& reading) {
        expand_four_chamber(model, reading);
        reading.attempt(model, [&] { model_keys().read(model, settings_, reading); });
        is_sound_ = reading.is_model_sound();
    }

    [[nodiscard]] Timekeeping timekeeping() const override { return {.sample_interval = "1 ms"}; }
    [[nodiscard]] Outputs outputs() const override { return outputs_of(settings_); }

    /// Until the set-up has counted the voxels this is a guess, and the set-up tests the room itself.
    [[nodiscard]] Memory memory(Backend backend, const RunSettings& run) const override {
        const auto [cells, voxels] = setup_.anatomy.voxels > 0
                                         ? std::pair<double, double>(setup_.anatomy.grid.cells(), setup_.anatomy.voxels)
                                         : likely_size(run.refinement);
        const double checkpoint = voxels * (sizeof(Timing) + sizeof(Front) + sizeof(Past));
        double pulses = 0;
        for (const auto& stimulus : settings_.stimuli) {
            pulses += is_sound_ ? double(stimulus.value.count) : 0;
        }
        const double host = checkpoint + 3 * pulses * sizeof(Pulse) +
                            (run.frame_every ? 80 * cells : 0); // the last frame has all the maps
        const double stepping = bytes_needed(settings_, cells, voxels);
        return backend == Backend::cpu ? Memory{host + stepping, 0, checkpoint} : Memory{host, stepping, checkpoint};
    }

    void prepare(const RunSettings& run, Reading& reading) override {
        if (is_sound_) {
            setup_.run = run;
            prepare_setup(setup_, reading);
        }
    }

    [[nodiscard]] bool prepares_on_backend() const override { return true; }

    [[nodiscard]] Effort effort(const RunSettings& run) const override {
        constexpr double cycle_length = 0.5;
        constexpr double fastest_front = 1;
        const double spacing = settings_.geometry.spacing / run.refinement;
        const double step = run.step.value_or(spacing > 0 ? spacing / (2 * fastest_front) : 1e-4);
        const double length = run.end.is_endless() ? 0 : run.end.expected_time(step);
        const double firings = likely_voxels(run.refinement) * std::max(1.0, length / cycle_length);
        const GeometrySettings& geometry = settings_.geometry;
        const bool is_sheet =
            geometry.type == GeometrySettings::Type::box && std::ranges::min(geometry.size) < 2 * spacing;
        return Pace{.core_rate = is_sheet ? 5e5 : 1e5, .gpu_rate = 1e8, .gpu_step = 10e-6}.effort(firings,
                                                                                                  length / step);
    }

    [[nodiscard]] Estimate estimate() const override {
        return {.items = double(setup_.anatomy.voxels),
                .field_points = double(setup_.anatomy.grid.inner_cells()),
                .step = setup_.anatomy.step,
                .facts = setup_.facts};
    }

    [[nodiscard]] Refinement refinement() const override {
        Refinement refinement{.halves_step = true, .counters = {"voxels", "activations"}};
        if (settings_.geometry.type == GeometrySettings::Type::volume) {
            refinement.kept = {"the voxels of the file are cut into smaller ones, so its borders keep their steps"};
        }
        return refinement;
    }

    [[nodiscard]] std::unique_ptr<Simulation> start(const Execution& execution) const override {
        return start_simulation(setup_, execution);
    }

private:
    /// A geometry from a file is taken to be a whole heart.
    [[nodiscard]] double likely_voxels(int cuts) const {
        constexpr double volume_of_heart = 176e-6;
        const GeometrySettings& geometry = settings_.geometry;
        if (setup_.anatomy.voxels > 0) {
            return setup_.anatomy.voxels;
        }
        const double volume = geometry.type == GeometrySettings::Type::box
                                  ? geometry.size[0] * geometry.size[1] * geometry.size[2]
                                  : volume_of_heart;
        return volume / std::pow((geometry.spacing > 0 ? geometry.spacing : 1e-3) / cuts, 3);
    }

    /// The cells and the voxels. A fault is reported by `prepare`.
    [[nodiscard]] std::pair<double, double> likely_size(int cuts) const {
        const GeometrySettings& geometry = settings_.geometry;
        if (!is_sound_ || geometry.type != GeometrySettings::Type::box) {
            return {};
        }
        try {
            const Grid grid = grid_of_box(geometry, cuts);
            const int filling = place_of(*geometry.tissue, settings_.tissues);
            const bool is_full = filling >= 0 && settings_.tissues[filling].value.speed && geometry.shapes.empty();
            return {grid.cells(), is_full ? grid.inner_cells() : 0};
        } catch (const InputError&) {
            return {};
        }
    }

    Settings settings_;
    bool is_sound_ = false;
    Setup setup_{settings_};
};

} // namespace

std::unique_ptr<Problem> read_problem(Node& model, Reading& reading) {
    return std::make_unique<HeartProblem>(model, reading);
}

} // namespace lockstep::heart
