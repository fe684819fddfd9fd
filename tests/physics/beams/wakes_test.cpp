#include "tests/physics/beams/scenarios.hpp"

#include <complex>
#include <fmt/core.h>
#include <numeric>

namespace lockstep::test {
namespace {

using Phasor = std::complex<double>;

// A resonator of 10 GHz and Q = 1, with 1 kohm or 1 Mohm/m.
constexpr double resonance = 2 * maths::pi * 10e9;
const std::string longitudinal =
    "{type: resonator, component: longitudinal, frequency: 10 GHz, shunt_impedance: 1 kohm, quality_factor: 1}";
const std::string vertical =
    "{type: resonator, component: dipole_y, frequency: 10 GHz, shunt_impedance: 1 Mohm/m, quality_factor: 1}";

double longitudinal_wake(double time) {
    const double angle = std::sqrt(0.75) * resonance * time;
    return 1e3 * resonance * std::exp(-resonance * time / 2) *
           (std::cos(angle) - std::sin(angle) / std::numbers::sqrt3);
}

double vertical_wake(double time) {
    return 1e6 * resonance / std::sqrt(0.75) * std::exp(-resonance * time / 2) *
           std::sin(std::sqrt(0.75) * resonance * time);
}

/// What the wakes do to the centroid in the first turn, in delta and in y'.
std::array<double, 2> kicks_of(const Overrides& wakes) {
    Overrides overrides{"time.steps=1", "model.ring.tune=[20.21, 9]", "model.beam.offset.y.amplitude=1 mm"};
    const Outcome bare = outcome_of(plain_ring, overrides);
    overrides.insert(overrides.end(), wakes.begin(), wakes.end());
    const Outcome outcome = outcome_of(plain_ring, overrides);
    return {column_of(outcome, mean_delta).back() - column_of(bare, mean_delta).back(),
            column_of(outcome, mean_yp).back() - column_of(bare, mean_yp).back()};
}

std::string table_of(const std::string& header, double step, const std::function<std::string(double)>& row) {
    std::string text = header;
    for (int index = 0; index < 4000; ++index) {
        text += row(index * step) + "\r\n";
    }
    return text;
}

} // namespace

TEST_CASE("A resonator kicks alike as itself, as a wake in each format, and as an impedance") {
    const Scratch scratch;
    const auto [loss, deflection] = kicks_of({"model.wakes.a=" + longitudinal, "model.wakes.b=" + vertical});
    CHECK(loss < 0);
    CHECK(deflection > 0);
    const auto check_table = [&, loss = loss, deflection = deflection](const std::string& keys, const std::string& text,
                                                                       bool has_loss = true) {
        INFO(keys);
        const auto kicks = kicks_of({"model.wakes.t={" + keys + ", file: '" + scratch.write("table", text) + "'}"});
        CHECK(kicks[0] == Approx(has_loss ? loss : 0).epsilon(1e-3).margin(1e-18));
        CHECK(kicks[1] == Approx(deflection).epsilon(1e-3));
    };
    check_table("type: wake_table, format: csv",
                table_of("dipole_y [V/pC/m], time [ps], longitudinal [V/pC]\n", 0.05e-12, [](double t) {
                    return fmt::format("{}, {}, {}", vertical_wake(t) / 1e12, t * 1e12, longitudinal_wake(t) / 1e12);
                }));
    check_table("type: wake_table, format: headtail, columns: [skip, dipole_y, time, skip, longitudinal]",
                table_of("# made up\n", 0.05e-12, [](double t) {
                    return fmt::format("7\t{}  {},8 {}", vertical_wake(t) / 1e15, t * 1e9, longitudinal_wake(t) / 1e12);
                }));
    check_table("type: wake_table, format: iw2d, component: dipole_y",
                table_of("Distance [m] Wake y dip [V/(C.m)]\n", 0.05e-12,
                         [](double t) { return fmt::format("{} {}", t * 299'792'458, vertical_wake(t)); }),
                false);
    check_table(
        "type: impedance_table, format: csv",
        table_of(
            "frequency [GHz];longitudinal_re [ohm];longitudinal_im [ohm];dipole_y_re [Mohm/m];dipole_y_im [Mohm/m]\n",
            0.01, [](double ratio) {
                const Phasor transverse = 1.0 / Phasor(ratio, ratio * ratio - 1);
                const Phasor along = 1e3 * ratio * transverse;
                return fmt::format("{};{};{};{};{}", 10 * ratio, along.real(), along.imag(), transverse.real(),
                                   transverse.imag());
            }));
}

TEST_CASE("A wake potential's rows before t = 0 act on the particles ahead") {
    const Scratch scratch;
    const std::string even = scratch.write("even.csv", "time [ps],longitudinal [V/pC]\n-500,2\n500,2\n");
    CHECK(kicks_of({"model.wakes.t={type: wake_table, format: csv, file: '" + even + "'}"})[0] ==
          Approx(-2e12 * 1e-3 * plain_period / 3e9));
}

TEST_CASE("A point loses half of a resonator's first value") {
    const Outcome outcome = outcome_of(plain_ring, {point_bunches, "time.steps=1", "model.wakes.a=" + longitudinal});
    const Outcome bare = outcome_of(plain_ring, {point_bunches, "time.steps=1"});
    CHECK(column_of(outcome, mean_delta)[1] - column_of(bare, mean_delta)[1] ==
          Approx(-1e-3 * plain_period * longitudinal_wake(0) / 2 / 3e9));
}

TEST_CASE("A transverse resonator reaches a later bunch across a gap, by the source's offset or the follower's") {
    const auto [part, moved] = GENERATE(table<std::string, int>({{"dipole_y", 0}, {"quadrupole_y", 7}}));
    const Outcome outcome =
        outcome_of(plain_ring, {point_bunches, "time.steps=1", "model.ring.tune=[20.21, 9]",
                                "model.beam.fill={type: buckets, buckets: [0, 7], weights: [3, 1]}",
                                fmt::format("model.beam.offset.y={{amplitude: 1 mm, bucket: {}}}", moved),
                                "model.wakes.a={type: resonator, frequency: 1.1 GHz, shunt_impedance: 1 Mohm/m, "
                                "quality_factor: 100, scale: 2, beta: [1 m, 12 m], component: " +
                                    part + "}"});
    const double omega = 2 * maths::pi * 1.1e9;
    const double ringing = omega * std::sqrt(1 - 0.25e-4);
    const double time = 7 * plain_period / 500;
    const double wake =
        2 * 1e6 * omega * omega / (100 * ringing) * std::exp(-omega * time / 200) * std::sin(ringing * time);
    CHECK(column_of(outcome, mean_yp)[3] == Approx(12.0 / 4 * 0.75e-3 * plain_period * wake * 1e-3 / 3e9));
}

TEST_CASE("The profile adds up to one, and with the wake potential gives the loss") {
    const Outcome outcome = outcome_of(plain_ring, {"model.wakes.a=" + longitudinal, "model.analysis.to=0 steps"});
    const Curve& profile = outcome.curve("profile");
    const double spacing = profile.abscissae[1] - profile.abscissae[0];
    const std::vector<double>& volts = outcome.curve("wake_potential").values;
    CHECK(std::accumulate(profile.values.begin(), profile.values.end(), 0.0) * spacing == Approx(1));
    CHECK(std::inner_product(volts.begin(), volts.end(), profile.values.begin(), 0.0) * spacing ==
          Approx(-3e9 * kicks_of({"model.wakes.a=" + longitudinal})[0]));
}

TEST_CASE("In single precision the deposit resolves nanometres as it does centimetres") {
    const double size = GENERATE(1e-9, 1e-2);
    const Overrides beam{"model.wakes.b=" + vertical, "time.steps=20",
                         fmt::format("model.beam.offset.y.amplitude={} m", size),
                         fmt::format("model.beam.emittance=[0, {} m]", size * size)};
    const Outcome single = outcome_of(plain_ring, {beam[0], beam[1], beam[2], beam[3], "precision=single"});
    CHECK(single.result("modes.y.tune") - 9.37 ==
          Approx(outcome_of(plain_ring, beam).result("modes.y.tune") - 9.37).epsilon(1e-3));
}

TEST_CASE("A bunch of several tiles gives the same bits on one thread, and on three that share its deposit") {
    const Overrides beam{"model.wakes.b=" + vertical, "model.beam.particles_per_bunch=9001",
                         "model.beam.offset.y.amplitude=1 mm", GENERATE("precision=single", "precision=double")};
    const Outcome alone = outcome_of(plain_ring, beam, {Backend::cpu, 1});
    const Outcome shared = outcome_of(plain_ring, beam, {Backend::cpu, 3});
    REQUIRE(std::abs(alone.result("modes.y.tune") - 9.37) > 1e-6); // the wake acts
    CHECK(column_of(alone, mean_y) == column_of(shared, mean_y));
    CHECK(column_of(alone, mean_yp) == column_of(shared, mean_yp));
}

} // namespace lockstep::test
