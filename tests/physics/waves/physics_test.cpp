// The solver against exact solutions and symmetries.
#include "engine/run/reductions.hpp"
#include "engine/scenario/text.hpp"
#include "tests/support/support.hpp"

namespace lockstep::test {
namespace {

using maths::square;

constexpr double g = 9.81;

constexpr const char* channel = R"(
physics: waves
precision: double
time: {end: 2 s}
model:
  grid: {x: [-20 m, 20 m], spacing: 5 cm}
  bathymetry: {depth: 1 m}
)";

/// The rms difference of a 1D field from a function of x.
double error_of(const Outcome& outcome, const std::string& field, const std::function<double(double)>& exact) {
    const ImageAxis& x = outcome.frames.back().axes[0];
    const auto values = outcome.field(field);
    double sum = 0;
    for (int cell = 0; cell < x.count; ++cell) {
        sum += square(values[cell] - exact(x.first + cell * x.spacing));
    }
    return std::sqrt(sum / x.count);
}

constexpr const char* hump = R"yaml(
physics: waves
precision: double
time: {end: 3 s}
model:
  grid: {X: [0, 12 m], Y: [0, 9 m], spacing: 0.25 m}
  bathymetry: {elevation: "= -1 + 0.1 * X + 0.3 * exp(-(X - 6)^2 - (Y - 3)^2)"}
  initial: {type: surface, eta: "= 0.1 * exp(-((X - 3)^2 + (Y - 5)^2) / 2)"}
  friction: {type: manning, n: 0.02}
)yaml";

std::string hump_along(const std::string& first, const std::string& second) {
    return replaced(replaced(hump, "X", first), "Y", second);
}

} // namespace

TEST_CASE("A dam break on a dry bed follows Ritter's solution, and keeps its water") {
    const Outcome outcome =
        outcome_of(channel, {"model.equations=shallow_water", "model.bathymetry={elevation: 0}",
                             "model.initial={type: surface, eta: = x < 0}", "model.dry_depth=1 um"});
    const double time = outcome.summary.now.time;
    const auto ritter = [&](double x) { return square(std::clamp(2 - x / time / std::sqrt(g), 0.0, 3.0)) / 9; };
    CHECK(error_of(outcome, "eta", ritter) < 0.002);
    CHECK(std::abs(outcome.result("volume_change")) < 1e-13);
    CHECK(outcome.result("max_speed") < 2 * std::sqrt(g));
}

TEST_CASE("With alpha 1 the solitary wave keeps its shape and its speed") {
    const Outcome outcome = outcome_of(channel, {"model.alpha=1", "model.grid.x=[-40 m, 40 m]", "time.end=6 s",
                                                 "model.initial={type: solitary, height: 0.3 m, at: [-10 m, 0]}"});
    const double crest = -10 + std::sqrt(g * 1.3) * outcome.summary.now.time;
    CHECK(error_of(outcome, "eta",
                   [&](double x) { return 0.3 / square(std::cosh(std::sqrt(0.9 / 5.2) * (x - crest))); }) < 1e-4);
}

TEST_CASE("Swapping x and y swaps the result") {
    // Rows are solved before columns, so with dispersion the symmetry holds once the sweeps have converged.
    const auto [setting, within] =
        GENERATE(table<std::string, double>({{"model.equations=shallow_water", 1e-14}, {"model.sweeps=40", 1e-7}}));
    const auto plain = outcome_of(hump_along("x", "y"), {setting}).field("eta");
    const auto swapped = outcome_of(hump_along("y", "x"), {setting}).field("eta");
    std::vector<double> swapped_back(plain.size());
    for (std::size_t cell = 0; cell < plain.size(); ++cell) {
        swapped_back[cell] = swapped[cell % 48 * 36 + cell / 48];
    }
    CHECK(largest_difference(plain, swapped_back) < within);
}

TEST_CASE("A wall acts as a mirror, and a run that is even along y is the 1D run") {
    const Overrides common{"model.initial={type: surface, eta: = 0.2 * exp(-x^2)}",
                           "model.bathymetry.depth== 1 - 0.5 * exp(-(abs(x) - 3)^2)"};
    const auto with = [&](Overrides more) {
        more.insert(more.end(), common.begin(), common.end());
        return outcome_of(channel, more).field("eta");
    };
    const auto whole =
        with({"model.grid.x=[-5 m, 5 m]", "model.boundaries={west: {type: periodic}, east: {type: periodic}}"});
    const auto half = with({"model.grid.x=[0, 5 m]"});
    const auto plane = with({"model.grid.x=[0, 5 m]", "model.grid.y=[0, 0.4 m]"});
    CHECK(largest_difference(half, {whole.begin() + 100, whole.end()}) < 1e-11);
    CHECK(largest_difference(half, {plane.end() - 100, plane.end()}) < 1e-11);
}

TEST_CASE("Friction slows an even current as its law says") {
    const auto [law, drag] = GENERATE(table<std::string, double>(
        {{"{type: manning, n: 0.1}", g * 0.01 / std::cbrt(2.0)}, {"{type: quadratic, cd: 0.05}", 0.05}}));
    const Outcome outcome =
        outcome_of(channel, {"model.friction=" + law, "model.bathymetry.depth=2 m", "model.gauges.g.at=[0, 0]",
                             "model.boundaries={west: {type: periodic}, east: {type: periodic}}",
                             "model.initial={type: surface, velocity: [1 m/s, 0]}"});
    CHECK(outcome.curve("gauges.g.u").values.back() ==
          Approx(1 / (1 + drag / 2 * outcome.summary.now.time)).epsilon(1e-10));
}

TEST_CASE("A wavemaker makes the height asked for, and sponges take it away, at any water level") {
    const std::string equations = GENERATE("boussinesq", "shallow_water");
    const Outcome outcome = outcome_of(
        channel, {"model.equations=" + equations, "precision=single", "time.end=40 s", "model.water_level=1500 m",
                  "model.bathymetry={elevation: 1499 m}", "model.statistics.from=30 s",
                  "model.boundaries={west: {type: sponge, width: 10 m}, east: {type: sponge, width: 10 m}}",
                  "model.wavemakers.w={type: regular, x: -8 m, height: 2 mm, period: 2 s}",
                  "model.transects.t={from: [-4 m, 0], to: [4 m, 0]}"});
    const Curve& heights = outcome.curve("transects.t.wave_height");
    CHECK(reductions::min(heights) == Approx(0.002).epsilon(0.03));
    CHECK(reductions::max(heights) == Approx(0.002).epsilon(0.03));
    CHECK(reductions::mean(outcome.curve("transects.t.significant_height")) ==
          Approx(0.002 * std::sqrt(2)).epsilon(0.02));
    CHECK(reductions::mean(outcome.curve("transects.t.mean_eta")) == Approx(1500).epsilon(1e-8));
}

TEST_CASE("A series wavemaker sends out its record, and two wavemakers add up") {
    const Scratch scratch;
    const auto pulse = [](double t) { return 0.001 * std::exp(-square(t - 4)); };
    std::string table = "t [s],eta [mm]\n";
    for (int row = 0; row <= 160; ++row) {
        table += std::to_string(row * 0.05) + "," + std::to_string(1000 * pulse(row * 0.05)) + "\n";
    }
    const std::string maker = "{type: series, x: 0, eta: {file: " + scratch.write("pulse.csv", table) + "}}";
    const Outcome outcome =
        outcome_of(channel, {"model.equations=shallow_water", "time.end=8 s", "model.gauges.g.at=[5 m, 0]",
                             "model.wavemakers={a: " + maker + ", b: " + maker + "}"});
    for (const double time : {4.5, 5.6, 6.5}) {
        CHECK(reductions::value_at(outcome.curve("gauges.g.eta"), time) ==
              Approx(2 * pulse(time - 5 / std::sqrt(g))).margin(2e-5));
    }
}

TEST_CASE("A vertical breakwater and a submerged step do not blow up") {
    const std::string bed = GENERATE("abs(x - 15) < 0.5 && y < 3 ? 2 : -1", "x + y / 3 > 15 ? -0.2 : -1");
    const Outcome outcome = outcome_of(channel, {"precision=single", "time.end=12 s",
                                                 "model.grid={x: [0, 24 m], y: [0, 6 m], spacing: 15 cm}",
                                                 "model.bathymetry={elevation: \"= " + bed + "\"}",
                                                 "model.initial={type: solitary, height: 0.15 m, at: [6 m, 3 m]}"});
    CHECK(outcome.result("max_speed") < std::sqrt(g)); // no jet outruns the long waves
    CHECK(std::abs(outcome.result("volume_change")) < 1e-6);
}

TEST_CASE("Output settings change no result, and outputs fall on the first step at or past their time") {
    const std::string scenario = hump_along("x", "y");
    const Outcome often = outcome_of(scenario, {"output={fields: {every: 1 steps}}"});
    const Outcome seldom = outcome_of(scenario, {"output={fields: {every: 0.7 s}, series: {every: 10 steps}}"});
    CHECK(largest_difference(often.field("significant_height"), seldom.field("significant_height")) == 0);

    const auto& steps = often.curve("volume").abscissae;
    REQUIRE(seldom.frames.size() == 6);
    for (int frame = 0; frame < 5; ++frame) {
        CHECK(seldom.frames[frame].time == *std::lower_bound(steps.begin(), steps.end(), 0.7 * frame));
    }
    CHECK(seldom.frames.back().time == steps.back());
    CHECK(seldom.curve("volume").abscissae.size() == maths::parts_to_cover<std::size_t>(steps.size() - 1, 10) + 1);
    CHECK(outcome_of(scenario, {"time={end: 0.7 s, step: 10 ms}"}).summary.now.steps == 70);
}

TEST_CASE("The maps are what the frames of every step add up to") {
    const Outcome outcome = outcome_of(hump_along("x", "y"), {"output.fields={every: 1 steps, names: [eta, depth]}",
                                                              "model.statistics={from: 1 s, flood_depth: 1 cm}"});
    const std::size_t cells = outcome.field("eta").size();
    std::vector<double> mean(cells);
    std::vector<double> deepest(cells, maths::not_a_number);
    double averaged = 0;
    for (int frame = 0; frame < int(outcome.frames.size()); ++frame) {
        const double time = outcome.frames[frame].time;
        const double weight = time > 1 ? time - outcome.frames[frame - 1].time : 0;
        const auto eta = outcome.field("eta", frame);
        const auto depth = outcome.field("depth", frame);
        averaged += weight;
        for (std::size_t cell = 0; cell < cells; ++cell) {
            mean[cell] += weight > 0 ? weight / averaged * (eta[cell] - mean[cell]) : 0;
            deepest[cell] = depth[cell] > 0.01 ? std::fmax(deepest[cell], depth[cell]) : deepest[cell];
        }
    }
    CHECK(largest_difference(mean, outcome.field("mean_eta")) < 1e-13);
    CHECK(largest_difference(deepest, outcome.field("max_depth")) == 0);
    CHECK(std::isnan(deepest.back()));
}

TEST_CASE("The CPU gives the same bytes however its threads cut a wide grid") {
    const Overrides wide{"precision=single", "model.grid={x: [0, 12 m], y: [4 m, 4.42 m], spacing: 1 cm}",
                         "time.steps=12"};
    const auto alone = outcome_of(hump_along("x", "y"), wide).field("velocity");
    for (const int threads : {2, 3, 7}) {
        CHECK(largest_difference(
                  alone, outcome_of(hump_along("x", "y"), wide, {Backend::cpu, threads}).field("velocity")) == 0);
    }
}

TEST_CASE("The GPU agrees with the CPU on grids of every shape", "[gpu]") {
    if (!has_gpu()) {
        return;
    }
    const std::string grid =
        GENERATE("x: [0, 2 m], y: [0, 2 m]", "x: [0, 8.25 m], y: [0, 4.25 m]", "x: [0, 65 m], y: [0, 39.75 m]",
                 "x: [0, 2300 m], y: [0, 2.25 m]", "x: [0, 2.5 m], y: [0, 1100 m]", "x: [0, 2500 m]", "x: [0, 30 m]");
    const std::string side = GENERATE("wall", "periodic");
    const std::string setting = GENERATE("model.sweeps=1", "model.sweeps=3", "model.equations=shallow_water");
    const std::string scenario = R"yaml(
physics: waves
precision: double
time: {steps: 12}
output: {fields: {names: [eta, velocity, breaking]}}
model:
  grid: {GRID, spacing: 0.25 m}
  bathymetry: {elevation: "= -0.8 + sin(0.7 * x + 2) * cos(0.9 * y + 1)"}
  boundaries: {west: {type: SIDE}, east: {type: SIDE}, south: {type: SIDE}, north: {type: SIDE}}
  initial: {type: surface, eta: "= 0.3 * sin(1.3 * x + y)^9", velocity: ["= 0.2 * cos(x + y)", "= 0.1 * sin(y)"]}
  friction: {type: manning, n: 0.02}
)yaml";
    INFO(grid << ", " << side << ", " << setting);
    const std::string filled = replaced(replaced(scenario, "GRID", grid), "SIDE", side);
    const Outcome on_cpu = outcome_of(filled, {setting});
    const Outcome on_gpu = outcome_of(filled, {setting}, {Backend::cuda});
    for (const Field& field : on_cpu.frames.back().fields) {
        INFO(field.name);
        CHECK(largest_difference(on_cpu.field(field.name), on_gpu.field(field.name)) < 1e-10);
    }
    const Outcome in_single = outcome_of(filled, {setting, "precision=single", "time.steps=1"}, {Backend::cuda});
    CHECK(largest_difference(on_cpu.field("eta", 1), in_single.field("eta")) < 1e-4);
}

} // namespace lockstep::test
