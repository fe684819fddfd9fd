#include "physics/walk/module.hpp"

#include "engine/compute/cpu.hpp"
#include "engine/scenario/values.hpp"
#include "physics/walk/solver.hpp"

namespace lockstep::walk {
namespace {

constexpr const char* starter =
#include "starter.inc"
    ;

struct Settings {
    std::int64_t particles = 1;
    double diffusivity = 0;
};

Type<Settings> model_keys() {
    Keys<Settings> keys;
    keys.add("particles", &Settings::particles, count({1, 1e9})).otherwise("1000").help("How many there are.");
    keys.add("diffusivity", &Settings::diffusivity, quantity("m^2/s", positive)).help("Of each particle.");
    return keys.section();
}

Outputs declared_outputs() {
    Outputs outputs;
    outputs.series = {{{"time", units::time}, {{"mean_square", units::area, "Of the positions."}}}};
    outputs.results = {{"diffusivity", "m^2/s", "As the last mean square gives it."}};
    return outputs;
}

class WalkProblem final : public Problem {
public:
    explicit WalkProblem(const Settings& settings) : settings_(settings) {}

    [[nodiscard]] Outputs outputs() const override { return declared_outputs(); }

    [[nodiscard]] Memory memory(Backend backend, const RunSettings& run) const override {
        const double positions = double(settings_.particles) * double(bytes_of(run.precision));
        return {3 * positions, backend == Backend::cuda ? positions : 0, positions};
    }

    void prepare(const RunSettings& run, Reading& /*reading*/) override {
        constexpr double automatic_step = 0.01; // any step is exact
        setup_ = {int(settings_.particles),
                  settings_.diffusivity,
                  run.step.value_or(automatic_step / run.refinement),
                  run.seed,
                  run.end,
                  run.series_every};
    }

    [[nodiscard]] Estimate estimate() const override { return {double(setup_.particles), 0, setup_.step, {}}; }

    [[nodiscard]] Refinement refinement() const override { return {.halves_step = true, .scatter_ratio = 1}; }

    [[nodiscard]] std::unique_ptr<Simulation> start(const Execution& execution) const override {
        if constexpr (built_with_cuda) {
            if (execution.backend == Backend::cuda) {
                return solver_on_gpu(setup_, execution.precision);
            }
        }
        return solver_on(Cpu(execution.threads), setup_, execution.precision);
    }

private:
    Settings settings_;
    Setup setup_;
};

std::unique_ptr<Problem> read_problem(Node& model, Reading& reading) {
    Settings settings;
    reading.attempt(model, [&] { model_keys().read(model, settings, reading); });
    return std::make_unique<WalkProblem>(settings);
}

Benchmark benchmark() {
    Benchmark benchmark;
    benchmark.name = "starter";
    benchmark.scenario = starter;
    benchmark.overrides = {"model.particles=1000000"};
    benchmark.words_per_item = 2;
    benchmark.operations_per_item = 120;
    return benchmark;
}

} // namespace

Module module() {
    return {.name = "walk",
            .help = "Particles that diffuse along a line.",
            .item = "particle",
            .items = "particles",
            .default_precision = Precision::float32,
            .keys = model_keys().shape,
            .outputs = declared_outputs(),
            .starter = starter,
            .benchmark = benchmark(),
            .read = read_problem};
}

} // namespace lockstep::walk
