#include "engine/scenario/text.hpp"
#include "tests/physics/radio/scenarios.hpp"

namespace lockstep::test {

TEST_CASE("A radio scenario is refused where it cannot mean what it says") {
    const std::string mast = "model.transmitters.mast.";
    const std::string link = "model.links.a={frequency: 1 GHz, tx_height: 10 m, ";
    const auto [change, message] = GENERATE_COPY(table<std::string, std::string>({
        {mast + "at=[5004 km, 503 km]", "is off the terrain, which has x from 500000 to 512000 m"},
        {mast + "at={lat: 45, lon: 15}", "a place cannot have lat and lon"},
        {mast + "frequency=28 GHz", "P.1812 holds from 30 MHz to 6 GHz"},
        {mast + "antenna=pannel", "did you mean \"panel\""},
        {mast + "electrical_tilt=2 deg", "only a sector antenna takes an electrical tilt"},
        {"model.transmitter_defaults.eirp=50 dBm", "give one of power, eirp and erp"},
        {"model.transmitter_defaults.height=null", "this key is missing"},
        {mast + "at={lat: -122.5, lon: 37}", "are lat and lon swapped?"},
        {"model.receiver.height=0.5 m", "antennas from 1 to 3000 m"},
        {"model.propagation.diffraction=deygout", "diffraction"},
        {"model.propagation.time_percentage=90 %", "time_percentage"},
        {"model.area={x: [499 km, 505 km], y: [5000 km, 5005 km], resolution: 1 km}", "the area leaves the terrain"},
        {"model.terrain.resolution=1 mm", "cells across"},
        {"model.terrain.profile_step=1 mm", "make terrain.profile_step longer"},
        {"model.points.a.at=[0, 0]", "is off the terrain"},
        {"model.antennas.a={type: msi, file: absent.msi}", "absent.msi"},
        {link + "profile: {points: [[0, 0], [1 km, 9 m], [2 km, 0]]}}", "at least 5 points"},
        {link + "profile: {points: [[0, 0], [2 km, 9 m], [1 km, 0]]}}", "the distances must rise"},
        {link + "distance: 1 km, from: [501 km, 5001 km]}", "give one of: from and to, distance, or profile"},
    }));
    INFO(change);
    CHECK_HOLDS(errors_of(hills, {change}), message);
}

TEST_CASE("Radio refuses a SINR without a bandwidth, and a path over the date line") {
    CHECK_HOLDS(errors_of(hills, {"model.receiver={}", "model.coverage.a={field: sinr, above: 0 dB}"}),
                "there is no sinr without receiver.bandwidth");
    CHECK_HOLDS(errors_of(hills, {"model.terrain=null", "model.transmitters.mast.at={lat: -17, lon: 179.9}",
                                  "model.points.a.at={lat: -17, lon: -179.9}"}),
                "date line");
}

TEST_CASE("A formula for a power gives watts or dBm, as its parameters do") {
    const auto [formula, level] = GENERATE(table<std::string, double>({{"analog", 40},
                                                                       {"half / 5", 30},
                                                                       {"30 + 10 * log10(half * 2)", 40},
                                                                       {"level - 3", 17},
                                                                       {"level + 10 * log10(analog / half * 5)", 30}}));
    const Overrides overrides{"parameters={analog: 10 W, half: = analog / 2, level: 20 dBm}", "model.area=none",
                              "model.points.a.at=[505 km, 5005 km]", "model.transmitter_defaults.power== " + formula};
    const Outcome outcome = outcome_of(hills, overrides);
    CHECK(outcome.result("points.a.power") + outcome.result("points.a.loss") == Approx(level));
    CHECK_HOLDS(errors_of(hills, {overrides[0], "model.transmitter_defaults.power== analog - 10 * log10(3)"}),
                "neither watts nor dBm");
}

TEST_CASE("Radio takes what is unusual but valid") {
    const std::string link = "model.links.a={frequency: 1 GHz, tx_height: 0 m, rx_height: 0 m, ";
    const Overrides overrides = GENERATE_COPY(values<Overrides>({
        {"model.area={x: [500 km, 512 km], y: [5000 km, 5009 km], resolution: 700 m}"},
        {"model.area=none", "model.receiver.height=0.5 m", "model.points.a={at: [505 km, 5005 km], height: 2 m}"},
        {link + "distance: 1 km, propagation: {type: free_space}}"},
        {"model.terrain=null", "model.propagation={type: free_space}",
         "model.transmitters.mast.at={lat: 37, lon: -122}", "model.points.a.at={lat: 37.1, lon: -122}",
         link + "from: {lat: -33, lon: 151}, to: {lat: -34, lon: 151}}"},
    }));
    CHECK(std::isfinite(outcome_of(hills, overrides).summary.results.at(0).value));
    CHECK_HOLDS(errors_of(hills, {link + "distance: 1 km, propagation: {type: hata, environment: open}}"}),
                "only free_space takes an antenna at height 0");
}

TEST_CASE("Radio warns of settings that do nothing, and of paths outside a model's range") {
    CHECK_HOLDS(warnings_of(hills, {"model.propagation={type: free_space}"}), "hills cast no shadow");
    CHECK_HOLDS(warnings_of(hills, {"model.propagation.location_percentage=95 %"}), "while location_std is 0");
    const Outcome outcome = outcome_of(
        hills, {"model.propagation={type: hata, environment: open, diffraction: knife_edge}", "model.area=none",
                "model.points={near: {at: [503.5 km, 5004 km]}, far: {at: [510 km, 5004 km]}}"});
    REQUIRE(outcome.summary.warnings.size() == 1);
    CHECK_HOLDS(outcome.summary.warnings[0], "50 % of its paths (1 of 2) are outside the range of Hata's model");
}

TEST_CASE("A height outside the range of TR 38.901, and a feeder loss that is not used, are warned of") {
    const auto warnings_at = [](const std::string& height) {
        return outcome_of("physics: radio\nmodel: {propagation: {type: tr38901, scenario: umi, condition: los}, links: "
                          "{a: {frequency: 3.5 GHz, tx_height: 10 m, distance: 100 m, rx_height: " +
                          height + "}}}")
            .summary.warnings;
    };
    CHECK(warnings_at("1.5 m").empty());
    CHECK_HOLDS(joined(warnings_at("0.5 m"), ""), "outside the range of TR 38.901");

    const std::string defaults = "model.transmitter_defaults.";
    CHECK_HOLDS(warnings_of(hills, {defaults + "power=null", defaults + "eirp=50 dBm", defaults + "feeder_loss=3 dB"}),
                "it is not taken off eirp");
}

} // namespace lockstep::test
