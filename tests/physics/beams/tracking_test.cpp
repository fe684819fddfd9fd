#include "engine/compute/failure.hpp"
#include "tests/physics/beams/scenarios.hpp"

#include <numeric>

namespace lockstep::test {

TEST_CASE("A point's tunes move with its actions, by xx, xy and yy") {
    const Outcome outcome =
        outcome_of(plain_ring, {point_bunches, "model.ring.amplitude_detuning={xx: 1e4 1/m, xy: -3e3 1/m, yy: 500 1/m}",
                                "model.beam.offset={x: {amplitude: 3 mm}, y: {amplitude: 4 mm}}"});
    CHECK(outcome.result("modes.x.tune") == Approx(20.21 + 1e4 * 0.5e-6 - 3e3 * 2e-6).epsilon(1e-12));
    CHECK(outcome.result("modes.y.tune") == Approx(9.37 - 3e3 * 0.5e-6 + 500 * 2e-6).epsilon(1e-12));
    CHECK(outcome.result("amplitude_y") == Approx(4e-3).epsilon(1e-12));
}

TEST_CASE("A plane with no motion has the rate 0 and its bare tune") {
    const Outcome outcome = outcome_of(plain_ring, {GENERATE("precision=single", "precision=double")});
    CHECK(outcome.result("modes.x.growth_rate") == 0);
    CHECK(outcome.result("modes.y.tune") == 9.37);
}

TEST_CASE("An ellipse takes the share of a round beam that its actions put outside, and a rectangle less") {
    // Each particle comes to sqrt(2 beta J) in both planes at once, and Jx + Jy has a gamma distribution.
    const auto survival_in = [](const std::string& shape) {
        return outcome_of(plain_ring,
                          {"model.aperture={type: " + shape + ", half_size: [= 6 * sqrt(1e-9), = 4 * sqrt(1e-9)]}",
                           "time.steps=1500", "model.ring.tune=[20.2137, 9.3719]", "output.series.every=100 steps"})
            .result("survival");
    };
    CHECK(survival_in("ellipse") == Approx(1 - 3 * std::exp(-2.0)).margin(0.025));
    CHECK(survival_in("rectangle") == Approx(maths::square(1 - std::exp(-2.0))).margin(0.025));
}

TEST_CASE("The slopes that are written have alpha in them") {
    const Outcome outcome = outcome_of(plain_ring, {"model.ring.alpha=[2, 0]", "model.beam.offset.x.amplitude=3 mm"});
    CHECK(column_of(outcome, mean_xp)[0] == Approx(-2 * 3e-3 / 9));
    CHECK(column_of(outcome, rms_x)[0] == Approx(std::sqrt(9e-9)));
    CHECK(column_of(outcome, rms_xp)[0] == Approx(std::sqrt(1e-9 * 5 / 9)).epsilon(0.02));
    const std::vector<double> slopes = outcome.field("xp", 0);
    CHECK(std::accumulate(slopes.begin(), slopes.end(), 0.0) / 4000 == Approx(-2 * 3e-3 / 9));
    CHECK(outcome.field("particles", 0)[2] == Approx(-299'792'458 * outcome.field("tau", 0)[0]));
}

TEST_CASE("A second ideal cavity shifts the main phase, and adds its slope to the synchrotron tune") {
    const Outcome outcome = outcome_of(
        plain_ring, {point_bunches, "model.rf.third={type: ideal, harmonic: 3, voltage: 300 kV, phase: -120 deg}",
                     "model.beam.offset.z.amplitude=0.1 ps", "time.steps=3000"});
    const double phase = std::acos((500e3 + 150e3) / 2e6);
    const double slope = 2 * maths::pi * 500 / plain_period * (2e6 * std::sin(phase) - 3 * 300e3 * std::sqrt(0.75));
    const double tune = std::acos(1 - plain_period * (2e-4 - 2.9e-8) * slope / 6e9) / (2 * maths::pi);
    CHECK(outcome.result("rf.main.phase") == Approx(phase));
    CHECK(outcome.result("synchrotron_tune") == Approx(tune));
    CHECK(outcome.result("modes.z.tune") == Approx(tune).epsilon(1e-3));
}

TEST_CASE("A damper in z is clipped at an energy") {
    const Overrides damped{point_bunches, "model.beam.offset.z.amplitude=10 ps", "time.steps=2",
                           "model.feedback.f={type: damper, plane: z, damping_time: 1 us, max_kick: 30 eV}"};
    const double kick = column_of(outcome_of(plain_ring, damped), mean_delta)[2] -
                        column_of(outcome_of(plain_ring, {damped[0], damped[1], damped[2]}), mean_delta)[2];
    CHECK(kick == Approx(30 / 3e9));
}

TEST_CASE("A lost bunch stays in the table with no charge, and the loss of all ends the run") {
    const Overrides two{"model.beam.fill={type: buckets, buckets: [0, 7], weights: [3, 1]}",
                        "model.aperture={type: ellipse, half_size: [2 mm, 2 mm]}"};
    const Outcome one_lost =
        outcome_of(plain_ring, {two[0], two[1], "model.beam.offset.x={amplitude: 5 mm, bucket: 7}"});
    CHECK(one_lost.result("survival") == Approx(0.75));
    CHECK(column_of(one_lost, charge).size() == 82);
    CHECK(column_of(one_lost, charge).back() == 0);
    CHECK(one_lost.curve("beam.emittance_x").values.back() == Approx(1e-9).epsilon(0.01));
    const Outcome all_lost = outcome_of(
        plain_ring, {two[0], two[1], "model.beam.offset.x={amplitude: 5 mm}", "model.analysis.from=30 steps"});
    CHECK(all_lost.summary.status == Summary::Status::finished);
    CHECK(all_lost.summary.now.steps == 2);
    CHECK(all_lost.result("survival") == 0);
    CHECK(all_lost.result("emittance_y") == Approx(1e-9).epsilon(0.01));
}

TEST_CASE("An instability that overflows stops the run, and is not taken for a result") {
    CHECK_THROWS_AS(outcome_of(plain_ring, {point_bunches, "time.steps=4000", "model.beam.offset.x.amplitude=1 mm",
                                            "model.feedback.f={type: fir, plane: x, taps: [5]}"}),
                    RunFailure);
}

TEST_CASE("In single precision an undamped amplitude does not drift") {
    const Outcome outcome =
        outcome_of(plain_ring, {point_bunches, "precision=single", "time.steps=300000", "output.series.every=50 steps",
                                "model.beam.offset.y.amplitude=1 mm"});
    CHECK(outcome.curve("beam.amplitude_y").values.back() == Approx(1e-3).epsilon(2e-4));
}

TEST_CASE("The shorter turn of a ring with no chromaticity gives the same bits as the whole turn") {
    const std::string offset = "model.beam.offset.x.amplitude=1 mm";
    const Outcome bare = outcome_of(plain_ring, {offset});
    const Outcome whole = outcome_of(plain_ring, {offset, "model.ring.chromaticity=[1e-30, 0]"});
    CHECK(column_of(bare, mean_x) == column_of(whole, mean_x));
    CHECK(column_of(bare, rms_xp) == column_of(whole, rms_xp));
}

} // namespace lockstep::test
