#include "physics/radio/method/p1812/smooth_earth.hpp"
#include "physics/radio/method/profile.hpp"
#include "tests/physics/radio/scenarios.hpp"

#include <fmt/core.h>

namespace lockstep::test {
namespace {

constexpr int columns = 120;

const std::vector<std::string> models{
    "{type: p1812}",
    "{type: p1812, time_percentage: 1 %, location_percentage: 90 %, location_std: 5 dB}",
    "{type: hata, environment: open, effective_height: relative, diffraction: deygout}",
    "{type: cost231, environment: large_city, diffraction: knife_edge}",
    "{type: tr38901, scenario: rma, condition: terrain}",
    "{type: two_ray, diffraction: bullington}",
};

/// Woods, fields and sea, in slanting stripes of 1 km cells.
std::string clutter_in(const Scratch& scratch) {
    std::string grid = "ncols 12\nnrows 9\nxllcorner 500000\nyllcorner 5000000\ncellsize 1000\n";
    for (int cell = 0; cell < 12 * 9; ++cell) {
        grid += std::to_string((cell + cell / 12) % 3) + " ";
    }
    return "model.clutter={file: " + scratch.write("cover.asc", grid) +
           ", classes: {wood: {code: 0, height: 12 m, loss: 3 dB}, field: {code: 1}, sea: {code: 2, zone: sea}}}";
}

Overrides each_model_and_cover(const Scratch& scratch) {
    const std::string model = "model.propagation=" + GENERATE(from_range(models));
    UNSCOPED_INFO(model);
    return GENERATE(false, true) ? Overrides{model, clutter_in(scratch)} : Overrides{model};
}

Overrides with(Overrides overrides, const Overrides& more) {
    overrides.insert(overrides.end(), more.begin(), more.end());
    return overrides;
}

/// Rounding may pick another edge or clutter cell for a few cells.
void check_nearly_all_agree(const Outcome& first, const Outcome& second, double within) {
    for (const char* name : {"power", "sinr"}) {
        const std::vector<double> a = first.field(name);
        const std::vector<double> b = second.field(name);
        std::size_t apart = 0;
        for (std::size_t cell = 0; cell < a.size(); ++cell) {
            apart += std::abs(a[cell] - b.at(cell)) <= within ? 0 : 1;
        }
        CHECK(apart <= a.size() / 1000);
    }
    CHECK(first.result("map.samples") == second.result("map.samples"));
}

/// A link stores its profile and makes both passes over it, and a map does neither.
void check_links_against_map(const std::string& scenario, Overrides overrides, const std::string& mast) {
    overrides.emplace_back("precision=double");
    const Outcome map = outcome_of(scenario, overrides);
    const std::vector<double> losses = map.field("loss");
    const auto& axes = map.frames.back().axes;
    overrides.emplace_back("model.area=none");
    for (int cell = 0; cell < int(losses.size()); cell += 347) {
        const auto [row, column] = std::div(cell, int(axes[0].count));
        overrides.push_back(
            fmt::format("model.links.c{}={{from: {}, to: [{} m, {} m], frequency: 800 MHz, tx_height: 30 m}}", cell,
                        mast, axes[0].first + column * axes[0].spacing, axes[1].first + row * axes[1].spacing));
    }
    const Outcome links = outcome_of(scenario, overrides);
    for (std::size_t cell = 0; cell < losses.size(); cell += 347) {
        CHECK(links.result(fmt::format("links.c{}.loss", cell)) == Approx(losses[cell]).epsilon(0).margin(1e-6));
    }
}

} // namespace

TEST_CASE("A cell of a map has the loss of a link to its centre") {
    const Scratch scratch;
    check_links_against_map(hills, each_model_and_cover(scratch), "[503.13 km, 5004.27 km]");
}

TEST_CASE("So it has on long paths over low ground, where ducting decides") {
    const Overrides plain{"model.terrain={x: [0, 300 km], y: [0, 240 km], resolution: 2 km, height: 0}",
                          "model.terrain.height== 20 + 1e-4 * y * sin(x / 9000) * sin(y / 7000)",
                          "model.transmitters.mast.at=[5 km, 7 km]", "model.propagation.time_percentage=1 %"};
    check_links_against_map(hills, plain, "[5 km, 7 km]");

    const Outcome far =
        outcome_of(hills, with(plain, {"model.area=none", "model.links.a={from: [5 km, 7 km], to: [200 km, 40 km], "
                                                          "frequency: 800 MHz, tx_height: 30 m}"}));
    CHECK(far.result("links.a.loss") == Approx(far.result("links.a.ducting_loss")).margin(0.5));
}

TEST_CASE("The skyline of a smooth Earth is the same by bisection as by a walk") {
    using namespace radio;
    const std::vector<double> level(200, 0);
    std::vector<double> distances{0};
    for (std::size_t point = 1; point < level.size(); ++point) {
        distances.push_back(distances.back() + 300 + 250 * std::sin(double(point)));
    }
    const GivenProfile profile{distances.data(), level.data(), level.data(), nullptr, int(level.size()) - 1};
    const auto ray = Ray<double>::over(profile, GENERATE(1.0, 30.0, 900.0), GENERATE(1.0, 60.0), 8.5e6);
    const auto walked = gathered<Skyline<double>>(profile, ray);
    const auto halved = p1812::smooth_skyline(profile, ray);
    CHECK(halved.sharpness == walked.sharpness);
    CHECK((walked.sharpness < 0 ? halved.start_slope < 0 : halved.start_slope == walked.start_slope));
    CHECK((walked.sharpness < 0 ? halved.end_slope < 0 : halved.end_slope == walked.end_slope));
}

TEST_CASE("A radio map is the same to 0.02 dB in single and double precision") {
    const Scratch scratch;
    const Overrides overrides = each_model_and_cover(scratch);
    check_nearly_all_agree(outcome_of(hills, overrides), outcome_of(hills, with(overrides, {"precision=double"})),
                           0.02);
}

TEST_CASE("A radio map is the same on the GPU as on the CPU", "[gpu]") {
    if (has_gpu()) {
        const Scratch scratch;
        const Overrides single = with(each_model_and_cover(scratch),
                                      {"model.transmitters.b={at: [510 km, 5002 km], antenna: panel, radius: 5 km}"});
        const Overrides exact = with(single, {"precision=double"});
        const Outcome reference = outcome_of(hills, exact);
        check_nearly_all_agree(outcome_of(hills, single, {Backend::cuda}), reference, 0.02);
        check_nearly_all_agree(outcome_of(hills, exact, {Backend::cuda}), reference, 1e-9);
    }
}

TEST_CASE("The extent of a map and its thresholds change no value") {
    const std::vector<double> whole = outcome_of(hills).field("power");
    const std::vector<double> part =
        outcome_of(hills, {"model.area={x: [508.3 km, 510 km], y: [5001.1 km, 5002 km], resolution: 100 m}",
                           "model.coverage.a={field: power, above: -70 dBm}"})
            .field("power");
    REQUIRE(part.size() == std::size_t(17) * 9);
    for (std::size_t cell = 0; cell < part.size(); ++cell) {
        CHECK(part[cell] == whole[(11 + cell / 17) * columns + 83 + cell % 17]);
    }
}

TEST_CASE("A map has no hole at the mast, and nothing beyond the radius") {
    const Outcome outcome =
        outcome_of(hills, {"model.transmitters.mast={at: [503.05 km, 5004.05 km], radius: 1010 m, antenna: panel}"});
    const std::vector<double> loss = outcome.field("loss");
    const std::vector<double> server = outcome.field("best_server");
    for (int cell = 0; cell < int(loss.size()); ++cell) {
        const auto [row, column] = std::div(cell, columns);
        const bool is_reached = std::hypot(column - 30, row - 40) < 10.1;
        if (std::isfinite(loss[cell]) != is_reached || server[cell] != (is_reached ? 1 : 0)) {
            FAIL("cell " << cell);
        }
    }
    const double wavelength = 299792458 / 800e6;
    CHECK(loss[40 * columns + 30] == Approx(20 * std::log10(4 * maths::pi * std::hypot(10, 28.5) / wavelength)));
    CHECK(outcome.result("transmitters.mast.served_fraction") == Approx(outcome.result("map.paths") / 10800));
}

TEST_CASE("Only transmitters on the server's frequency interfere, and the first listed wins a tie") {
    const std::string twin = "model.transmitters.twin={at: [503.13 km, 5004.27 km], ";
    const Overrides quiet{"model.receiver.bandwidth=1e-9 Hz", "model.propagation={type: free_space}"};
    const Outcome tied = outcome_of(hills, with(quiet, {twin + "power: 20 W}", "model.load=50 %"}));
    CHECK(tied.result("transmitters.twin.served_fraction") == 0);
    CHECK(tied.result("map.mean_sinr") == Approx(10 * std::log10(2)).margin(1e-4));

    // The total less the best would be 0 in single precision.
    const Outcome faint = outcome_of(hills, with(quiet, {twin + "power: 2e-8 W}"}));
    CHECK(faint.result("map.mean_sinr") == Approx(90).margin(1e-3));

    const Outcome apart = outcome_of(hills, with(quiet, {twin + "frequency: 801 MHz}"}));
    CHECK(apart.result("map.mean_sinr") == outcome_of(hills, quiet).result("map.mean_sinr"));
}

TEST_CASE("On a geographic map the area of a cell goes with the cosine of its latitude") {
    const Outcome outcome = outcome_of(hills, {"model.terrain=null", "model.propagation={type: free_space}",
                                               "model.transmitters.mast={at: {lat: 62, lon: 10}, radius: 400 km}",
                                               "model.area={lat: [50, 70], lon: [0, 20], resolution: 0.05 deg}",
                                               "model.coverage.all={field: power, above: -200 dBm}"});
    const double radius = 6371e3;
    const double degree = maths::pi / 180;
    const double cap = 2 * maths::pi * radius * radius * (1 - std::cos(400e3 / radius));
    const double map = radius * radius * 20 * degree * (std::sin(70 * degree) - std::sin(50 * degree));
    CHECK(outcome.result("coverage.all.area") == Approx(cap).epsilon(1e-3));
    CHECK(outcome.result("coverage.all.fraction") == Approx(cap / map).epsilon(1e-3));
}

} // namespace lockstep::test
