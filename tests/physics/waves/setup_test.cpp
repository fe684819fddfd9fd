// What is checked and worked out before a run.
#include "engine/scenario/text.hpp"
#include "physics/waves/setup/spectra.hpp"
#include "tests/support/support.hpp"

namespace lockstep::test {
namespace {

using namespace waves;
using maths::pi;

constexpr const char* basin = R"(
physics: waves
time: {end: 10 s}
model:
  grid: {x: [0, 400 m], y: [0, 100 m], spacing: 2 m}
  bathymetry: {depth: 5 m}
  boundaries: {west: {type: sponge, width: 80 m}}
  wavemakers:
    sea: {type: jonswap, x: 100 m, significant_height: 1 m, peak_period: 10 s}
)";

using Cases = std::vector<std::pair<Overrides, const char*>>;

} // namespace

TEST_CASE("Wavenumber and group speed follow the model's dispersion relation") {
    const LinearWaves waves{2, GENERATE(1.0, 1.159), true};
    const auto omega = [&](double k) {
        return std::sqrt(9.81 * 2 * k * k * (1 + (waves.alpha - 1) * 4 * k * k / 3) /
                         (1 + waves.alpha * 4 * k * k / 3));
    };
    for (const double k : {1e-6, 0.3, 1.5}) {
        CHECK(waves.wavenumber(omega(k)) == Approx(k).epsilon(1e-12));
        CHECK(waves.group_speed(k) == Approx((omega(k * 1.00001) - omega(k * 0.99999)) / (2e-5 * k)).epsilon(1e-8));
    }
    CHECK(std::isinf(LinearWaves{2, 1, true}.wavenumber(10)));
}

TEST_CASE("A random sea has the reference phases of the showcase, and the height asked for") {
    Wavemaker maker;
    maker.type = Wavemaker::Type::jonswap;
    maker.height = 1.8;
    maker.period = 9;
    maker.gamma = 7;
    maker.frequencies = {0.5 / 9, 2.5 / 9};
    maker.components = 1024;
    const Sea sea = random_sea(maker, {{10, 1.159, true}, 3, 540, true}, 0, 11);
    CHECK(sea.waves[0].phase == Approx(5.63004).margin(1e-5));
    CHECK(sea.waves[1].phase == Approx(2.48567).margin(1e-5));
    CHECK(sea.waves[2].phase == Approx(3.79353).margin(1e-5));
    double variance = 0;
    for (const Wave& wave : sea.waves) {
        variance += wave.amplitude * wave.amplitude / 2;
    }
    CHECK(4 * std::sqrt(variance) == Approx(1.8).epsilon(1e-12));
    CHECK(sea.waves.size() < 1024);
}

TEST_CASE("On a periodic grid a wave takes the nearest direction that fits, but not one along the line") {
    const SourceLine line{{1, 1, true}, 1, 2 * pi, true};
    CHECK(line.wavenumber_along(10, std::asin(0.26)) == 3);
    CHECK(line.wavenumber_along(2.1, -pi / 3) == -1);
}

TEST_CASE("A model that makes no sense is refused") {
    const Scratch scratch;
    const std::string profile = "{file: " + scratch.write("p.csv", "x [m],depth [m]\n0,5\n400,5\n") + "}";
    const Cases cases{
        {{"model.alpha=0.9"}, "at least 1"},
        {{"model.grid.y=[0, 14 m]"}, "7 cells along y"},
        {{"model.grid.x=[9 m, 0]"}, "above the first"},
        {{"model.bathymetry.elevation=-5 m"}, "exactly one of elevation and depth"},
        {{"model.bathymetry={}"}, "exactly one"},
        {{"model.bathymetry={elevation: 5 m}"}, "the grid has no water"},
        {{"model.bathymetry={elevation: " + profile + "}"}, "holds depth"},
        {{"model.bathymetry.depth== sqrt(x - 2)"}, "not a finite number at x = 1 m"},
        {{"model.boundaries.south.type=periodic"}, "both be periodic"},
        {{"model.boundaries.east=sponge"}, "{type: sponge}"},
        {{"model.wavemakers.sea.x=70 m"}, "inside the west sponge"},
        {{"model.wavemakers.sea.x=401 m"}, "outside the grid"},
        {{"model.bathymetry.depth== 5 - y / 10"}, "the line is dry at y = 51 m"},
        {{"model.wavemakers.sea.direction=61 deg"}, "at most 60 deg"},
        {{"model.wavemakers.sea.peak_period=2 s"}, "too short"},
        {{"model.wavemakers.sea={type: regular, x: 100 m, height: 1 m, period: 3 s}"}, "too short"},
        {{"model.wavemakers.sea.frequencies=[2 Hz, 3 Hz]"}, "holds no wave"},
        {{"model.wavemakers.sea.height=1 m"}, "unknown key \"height\""},
        {{"model.gauges.g.at=[0, 100.1 m]"}, "y = 100.1 m is outside"},
        {{"model.transects.t={from: [-1 m, 0], to: [0, 0]}"}, "t.from: x = -1 m"},
        {{"model.transects.t={from: [0, 0], to: [0, 0]}"}, "no length"},
        {{"output.fields.names=[etta]"}, "did you mean \"eta\"?"},
        {{"model.grid.y=null", "model.initial={type: solitary, height: 1 m, at: [9 m, 0], direction: 45 deg}"},
         "0 or 180 deg"}};
    for (const auto& [overrides, cause] : cases) {
        CHECK_HOLDS(errors_of(basin, overrides), cause);
    }
    CHECK(errors_of(basin, {"model.gauges.g.at=[400 m, 0]", "model.wavemakers.sea.direction=60 deg",
                            "model.bathymetry.depth=" + profile})
              .empty());
}

TEST_CASE("Errors of keys, of places and of names are found together") {
    CHECK_HOLDS(errors_of(basin, {"model.cfl=0", "model.gauges.g.at=[1 km, 0]", "model.wavemakers.sea.x=0",
                                  "measure.m={max: gauges.h.eta}"}),
                "4 errors");
}

TEST_CASE("A model that may mislead gets a warning") {
    CHECK(warnings_of(basin).empty());
    const Scratch scratch;
    std::string short_waves = "t [s],eta [m]\n"; // within the taper, but not beyond it
    for (int row = 0; row < 400; ++row) {
        short_waves +=
            std::to_string(row * 0.25) + "," + std::to_string(0.1 * std::sin(2 * pi * row * 0.25 / 3.5)) + "\n";
    }
    const Cases cases{
        {{"model.grid.spacing=4 m"}, "cells per wavelength"},
        {{"model.bathymetry.depth== x < 108 ? 5 : -2"}, "pours water on land"},
        {{"model.boundaries={east: {type: sponge, width: 80 m}}"}, "no sponge behind it"},
        {{"model.boundaries.east={type: sponge, width: 3 m}"}, "under 5 cells"},
        {{"model.wavemakers.sea.frequencies=[0.15 Hz, 0.2 Hz]"}, "peak lies outside"},
        {{"model.wavemakers.sea={type: series, x: 100 m, eta: " + scratch.write("short.csv", short_waves) + "}"},
         "too short to be made"},
        {{"model.bathymetry.depth== 5 + y / 100"}, "varies by over 10 %"},
        {{"model.boundaries.west.width=50 m"}, "narrower than the wavelength"},
        {{"model.boundaries=null"}, "no sponge"},
        {{"model.wavemakers.sea.components=8", "time.end=41 s"}, "repeats after 40 s"},
        {{"model.statistics.from=11 s"}, "past the end"},
        {{"model.wavemakers.sea.peak_period=4.5 s"}, "too short to be made"},
        {{"model.wavemakers.sea.x=399 m"}, "cuts off"},
        {{"model.transects.t={from: [0, 0], to: [9 m, 0], at: 11 s}"}, "past the end"}};
    for (const auto& [overrides, cause] : cases) {
        CHECK_HOLDS(warnings_of(basin, overrides), cause);
    }
    CHECK_HOLDS(joined(outcome_of(basin, {"time.steps=2", "model.cfl=0.9"}).summary.warnings, ""), "Courant number");
}

TEST_CASE("Averages that never start are NaN, and their results are left out") {
    const Outcome outcome =
        outcome_of(basin, {"time.steps=2", "model.statistics.from=11 s", "model.gauges.g.at=[0, 0]"});
    CHECK_HOLDS(joined(outcome.summary.warnings, ""), "averages are NaN");
    for (const char* name : {"mean_eta", "significant_height", "wave_height"}) {
        CHECK(std::isnan(outcome.field(name)[0]));
        CHECK(std::isnan(outcome.result(std::string("gauges.g.") + name)));
    }
}

TEST_CASE("Transects are bilinear between centres and constant beyond, on the bed's datum") {
    const Outcome outcome = outcome_of(basin, {"time.steps=1", "model.water_level=2 m",
                                               "model.bathymetry={elevation: = -9 + x / 100 + y / 1000}",
                                               "model.transects.t={from: [0, 50 m], to: [9 m, 50 m], at: 0}"});
    const Curve& bed = outcome.curve("transects.t.bed");
    CHECK(largest_difference(bed.abscissae, {0, 1.8, 3.6, 5.4, 7.2, 9}) < 1e-12);
    CHECK(largest_difference(bed.values, {-8.94, -8.932, -8.914, -8.896, -8.878, -8.86}) < 1e-6);
    CHECK(outcome.curve("transects.t.eta").values == std::vector(6, 2.0));
}

TEST_CASE("A run that diverges stops, and names the time, the place and a cure") {
    const Plan plan = plan_of(basin, {"time.step=2 s", "time.end=1 h"});
    try {
        outcome_of(plan);
        FAIL("it should have diverged");
    } catch (const RunFailure& failure) {
        for (const char* part : {"diverged at t = ", "at x = ", "depth is", "shorter time.step"}) {
            CHECK_HOLDS(failure.what(), part);
        }
    }
}

TEST_CASE("A random sea whose directions cannot be made is warned of") {
    const std::string sea = R"(
physics: waves
time: {end: 1 s}
model:
  grid: {x: [0, 400 m], y: [0, 40 m], spacing: 2 m}
  bathymetry: {depth: 5 m}
  boundaries: {west: {type: sponge, width: 80 m}}
  wavemakers: {sea: {type: jonswap, x: 100 m, significant_height: 1 m, peak_period: 8 s, direction: 10 deg, spread: 15 deg}}
)";
    CHECK(warnings_of(sea).empty());
    CHECK_HOLDS(warnings_of(sea, {"model.grid.y=null"}), "will travel at 0.0 deg with a spread of 0.0 deg");
    CHECK_HOLDS(warnings_of(sea, {"model.wavemakers.sea.direction=40 deg", "model.wavemakers.sea.spread=30 deg"}),
                "within 60 deg");
}

} // namespace lockstep::test
