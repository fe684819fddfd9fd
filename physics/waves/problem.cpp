#include "physics/waves/problem.hpp"

#include "physics/waves/outputs.hpp"
#include "physics/waves/setup/scene.hpp"
#include "physics/waves/setup/wavemakers.hpp"
#include "physics/waves/simulation.hpp"
#include "physics/waves/solver/stepper.hpp"

#include <fmt/core.h>

namespace lockstep::waves {
namespace {

Constants<double> constants_of(const Settings& settings) {
    const Friction friction = settings.friction.value_or(Friction());
    const bool breaks = settings.breaking && settings.dispersive;
    return {settings.grid.spacing,
            1 / settings.grid.spacing,
            settings.dry_depth,
            settings.flood_depth,
            settings.alpha,
            1 / settings.alpha,
            gravity<double> * friction.n * friction.n,
            friction.cd,
            breaks ? settings.breaking->onset : maths::infinity,
            breaks ? settings.breaking->stop : maths::infinity};
}

/// The water at the start, in a few numbers.
struct Survey {
    Pair bed_range{maths::infinity, -maths::infinity}; ///< on the datum
    int wet_cells = 0;
    double fastest_signal = 0;
};

Survey survey(const Setup& setup) {
    Survey found;
    for (int cell = 0; cell < setup.grid.cells(); ++cell) {
        const Cell<double> water = cell_of(setup.initial_state(cell), setup.bed[cell], setup.constants.dry_depth);
        const double bed = water.bed + setup.water_level;
        found.bed_range = {std::min(found.bed_range[0], bed), std::max(found.bed_range[1], bed)};
        found.wet_cells += water.depth() > setup.constants.dry_depth ? 1 : 0;
        found.fastest_signal = std::max(found.fastest_signal, signal_speed(water));
    }
    return found;
}

class WaveProblem final : public Problem {
public:
    explicit WaveProblem(Settings settings, bool has_grid) : has_grid_(has_grid) {
        scene_.settings = std::move(settings);
    }

    [[nodiscard]] Outputs outputs() const override { return outputs_of(scene_.settings); }

    [[nodiscard]] Memory memory(Backend backend, const RunSettings& run) const override {
        if (!has_grid_) {
            return {};
        }
        const auto [columns, rows] = cell_counts(scene_.settings.grid);
        const double word = columns * rows * double(bytes_of(run.precision));
        const double wide_word = columns * rows * sizeof(double);
        const double sums = Stepper<float>::arrays_of_double * wide_word;
        const double tables = wavemaker_bytes(scene_.settings);
        const double solver =
            (Stepper<float>::arrays_of_real + (backend == Backend::cpu ? 3 : 1)) * word + sums + tables;
        const double setup = (scene_.settings.initial.type == Initial::Type::rest ? 1 : 4) * wide_word + tables;
        const double lasting = (int(Lasting::high_eta) + 1) * word + sums;
        // The last frame with its maps, a frame before it that is still being written, and VTK's padded vectors.
        const double output = (run.frame_every ? 26 * word : 0) + wide_word;
        if (backend == Backend::cpu) {
            return {solver + setup + output, 0, lasting};
        }
        return {setup + output + lasting, solver, lasting};
    }

    void prepare(const RunSettings& run, Reading& reading) override {
        scene_.run = run;
        const Settings& settings = scene_.settings;
        if (!has_grid_ || !reading.attempt("model.grid", [&] { scene_.geometry = geometry_of(settings.grid); })) {
            return;
        }
        Setup& setup = scene_.setup;
        setup.grid = grid_of(scene_.geometry, settings.boundaries, reading);
        setup.constants = constants_of(settings);
        setup.rules = {settings.grid.spacing, settings.cfl, run.step.value_or(0), settings.statistics_from,
                       run.series_every};
        setup.dispersive = settings.dispersive;
        setup.sweeps = int(settings.sweeps);
        setup.water_level = settings.water_level;
        setup.gauges = place_gauges(settings, scene_.geometry, reading);
        scene_.transects = place_transects(settings, scene_.geometry, reading);
        set_sponges(settings.boundaries, scene_.geometry, setup, reading);
        if (fill_basin(reading) && reading.is_sound("model.alpha")) {
            const auto of_wavemakers = set_wavemakers(settings, scene_.geometry, run, setup, reading);
            facts_.insert(facts_.end(), of_wavemakers.begin(), of_wavemakers.end());
            warn_of_late_times(reading);
        }
    }

    [[nodiscard]] Effort effort(const RunSettings& run) const override {
        return effort_at({.core_rate = 7e6, .gpu_rate = 4e9, .gpu_step = 60e-6}, run);
    }

    [[nodiscard]] Estimate estimate() const override {
        const auto cells = double(scene_.setup.grid.cells());
        return {cells, cells, scene_.setup.first_step, facts_};
    }

    [[nodiscard]] Refinement refinement() const override {
        Refinement refinement{
            .keys = {{"model.grid.spacing", 0.5}}, .halves_step = true, .counters = {"volume_change"}};
        if (!scene_.settings.grid.y) {
            refinement.counters.emplace_back("inundated_area");
            refinement.kept = {"a 1D run is one cell wide, so its volumes and areas halve with each level"};
        }
        return refinement;
    }

    [[nodiscard]] std::unique_ptr<Simulation> start(const Execution& execution) const override {
        return start_simulation(scene_, execution);
    }

private:
    /// Returns whether there is a bed with water on it.
    bool fill_basin(Reading& reading) {
        const Settings& settings = scene_.settings;
        Setup& setup = scene_.setup;
        if (reading.is_sound("model.bathymetry") && reading.is_sound("model.water_level")) {
            set_bed(settings, scene_.geometry, setup, reading);
        }
        if (setup.bed.empty()) {
            return false;
        }
        if (reading.is_sound("model.initial")) {
            set_initial_water(settings.initial, scene_.geometry, setup, reading);
        }
        const Survey found = survey(setup);
        const std::string bed_range =
            fmt::format("from {:.6g} to {:.6g} m", found.bed_range[0] + 0.0, found.bed_range[1] + 0.0);
        if (found.wet_cells == 0) {
            reading.error("model.bathymetry",
                          fmt::format("the grid has no water: the bed runs {}, and the water level is {:g} m",
                                      bed_range, settings.water_level),
                          "elevation is positive up, and depth is positive down");
            return false;
        }
        setup.first_step = scene_.run.step.value_or(settings.cfl * settings.grid.spacing / found.fastest_signal);
        facts_ = {{"grid", fmt::format("{} x {} cells of {}", setup.grid.x.cells, setup.grid.y.cells,
                                       readable(settings.grid.spacing, units::length))},
                  {"bed", fmt::format("{}, {:.1f} % wet", bed_range, 100.0 * found.wet_cells / setup.grid.cells())}};
        return true;
    }

    /// The end of a run that counts steps is not known yet; the simulation speaks of those when it gets there.
    void warn_of_late_times(Reading& reading) const {
        const double end = scene_.run.end.time;
        if (scene_.settings.statistics_from > end) {
            reading.warn("model.statistics.from", "it is past the end; averages over no step are NaN");
        }
        for (const TransectPoints& transect : scene_.transects) {
            if (transect.time && !Span{*transect.time}.is_reached({end, 0})) {
                reading.warn("model.transects." + transect.name + ".at",
                             "it is past the end, so the eta curve will be NaN");
            }
        }
    }

    bool has_grid_;
    Scene scene_;
    std::vector<Fact> facts_;
};

} // namespace

std::unique_ptr<Problem> read_problem(Node& model, Reading& reading) {
    Settings settings;
    reading.attempt(model, [&] { model_keys().read(model, settings, reading); });
    if (reading.is_sound("model.bathymetry") &&
        settings.bathymetry.elevation.has_value() == settings.bathymetry.depth.has_value()) {
        reading.error("model.bathymetry", "give exactly one of elevation and depth");
    }
    if (reading.is_sound("model.breaking") && settings.breaking && settings.breaking->stop > settings.breaking->onset) {
        reading.warn("model.breaking", "stop is above onset, so a front stops breaking more easily than it starts");
    }
    const bool has_grid = reading.is_sound("model.grid");
    return std::make_unique<WaveProblem>(std::move(settings), has_grid);
}

} // namespace lockstep::waves
