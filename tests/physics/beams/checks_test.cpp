#include "engine/scenario/text.hpp"
#include "tests/physics/beams/scenarios.hpp"

namespace lockstep::test {

TEST_CASE("A ring's scenario is refused where it cannot mean what it says") {
    const std::string fill = "model.beam.fill=";
    const auto [change, message] = GENERATE_COPY(table<std::string, std::string>({
        {"model.ring.energy_loss=2 MeV", "must make up 2 MeV in each turn"},
        {"model.ring.energy=400 keV", "must be above the rest energy"},
        {"model.rf.main.phase=-70 deg", "forms no well"},
        {"model.rf.second={type: ideal, voltage: 1 kV}", "only the main cavity may have phase: auto"},
        {"model.rf.main={type: flat_potential, harmonic: 3}", "must be ideal or driven"},
        {"model.beam.emittance=null", "without radiation the beam needs it"},
        {fill + "{type: buckets, buckets: [1, 4, 4]}", "bucket 4 is used twice"},
        {fill + "{type: trains, count: 2, bunches: 200, gap: 101}", "there is no bucket 500"},
        {fill + "{type: uniform, spacing: 100, weights: [1, 2]}", "there are 2 weights for 5 bunches"},
        {"model.beam.offset.x={amplitude: 1 mm, bucket: 3}", "this bucket holds no bunch"},
        {"model.slices.width=3 ns", "at most one bucket"},
        {"model.wakes.a={type: resonator, component: dipole_x, frequency: 1 GHz, shunt_impedance: 1 ohm, "
         "quality_factor: 1}",
         "ohm/m"},
        {"model.feedback.f={type: fir, plane: z, taps: [0.1]}", "add a unit"},
        {"time.step=1 us", "a step is one turn"},
    }));
    CHECK_HOLDS(errors_of(plain_ring, {change}), message);
}

TEST_CASE("A wake file's bad line is named, and a doubtful table is warned of") {
    const Scratch scratch;
    const auto with_rows = [&](const std::string& text, const std::string& more = "") {
        return Overrides{"model.wakes.t={type: wake_table, format: headtail, columns: [time, longitudinal], file: '" +
                         scratch.write("w.dat", text) + "'" + more + "}"};
    };
    CHECK_HOLDS(errors_of(plain_ring, with_rows("0 1\n1 nan\n")), "w.dat:2: expected a number in column 2");
    CHECK_HOLDS(errors_of(plain_ring, with_rows("0 1\n\n1\n")), "w.dat:3: expected 2 numbers, found 1");
    CHECK_HOLDS(errors_of(plain_ring, with_rows("0 1\n2 1\n2 1\n1 1")), "w.dat:4: column 1 must not fall");
    CHECK_HOLDS(warnings_of(plain_ring, with_rows("0 1\n0.001 1\n0.1 1")), "it leaps from 1 ps to 100 ps");
    const std::string band =
        scratch.write("z.csv", "frequency [GHz],longitudinal_re [ohm],longitudinal_im [ohm]\n10,1,0\n11,1,0\n");
    CHECK_HOLDS(warnings_of(plain_ring, {"model.wakes.t={type: impedance_table, format: csv, file: '" + band + "'}"}),
                "is taken as zero below that");
    CHECK_HOLDS(warnings_of(plain_ring, with_rows("0 -1\n0.001 -1")), "its loss factor is negative");
    CHECK_HOLDS(warnings_of(plain_ring, with_rows("0 1\n2000 1")), "longer than the bunch spacing");
    CHECK_HOLDS(warnings_of(plain_ring, with_rows("0 1\n2000 1", ", memory: 3")), "memory reaches past the end");
    CHECK_HOLDS(warnings_of(plain_ring, with_rows("0 1\n2000 1", ", memory: 1")),
                "does not apply to the longitudinal column");
}

TEST_CASE("A grid or a sampling that cannot resolve the beam is warned of") {
    const auto [change, message] = GENERATE(table<std::string, std::string>({
        {"model.slices.width=30 ps", "is off its grid"},
        {"model.slices.count=16", "over half the bunch length"},
        {"model.wakes.a={type: resonator, component: longitudinal, frequency: 200 GHz, shunt_impedance: 1 ohm, "
         "quality_factor: 1}",
         "a tenth of its period"},
        {"time.steps=600", "only the noise of the particles"},
        {"output.series.every=200 steps", "too few for a synchrotron tune"},
    }));
    CHECK_HOLDS(joined(outcome_of(plain_ring, {change}).summary.warnings, "\n"), message);
    CHECK(outcome_of(plain_ring, {"model.beam.offset.z.amplitude=3 ps", "time.steps=600"}).summary.warnings.empty());
}

TEST_CASE("What a ring's model leaves out of what was asked for is warned of") {
    const Scratch scratch;
    const std::string header = "frequency [GHz],dipole_y_re [ohm/m],dipole_y_im [ohm/m]\n";
    const auto table_to = [&](const std::string& end) {
        return "model.wakes.t={type: impedance_table, format: csv, file: '" +
               scratch.write(end + ".csv", header + "0,1,0\n" + end + ",1,0\n") + "'}";
    };
    CHECK_HOLDS(warnings_of(plain_ring, {table_to("1")}), "the table ends at 1 GHz");
    CHECK(warnings_of(plain_ring, {table_to("900")}).find("ends at") == std::string::npos);
    CHECK_HOLDS(warnings_of(plain_ring, {table_to("900"), "model.beam.fill={type: uniform, spacing: 100}"}),
                "drives no coupled-bunch mode");

    const std::string wall = "model.wakes.w={type: resistive_wall, radius: 1 cm, length: 1 m, conductivity: 5e7 S/m}";
    CHECK(warnings_of(plain_ring, {point_bunches, wall}).empty());
    CHECK_HOLDS(warnings_of(plain_ring, {point_bunches, wall, "model.ring.chromaticity=[0, 5]"}),
                "no head-tail motion");
    CHECK_HOLDS(warnings_of(plain_ring, {point_bunches, wall, "model.wakes.w.yokoya.quadrupole_y=0.4"}),
                "its quadrupole terms");

    const std::string flat = "model.rf.third={type: flat_potential, harmonic: 3}";
    CHECK(warnings_of(plain_ring, {flat}).empty());
    CHECK_HOLDS(warnings_of(plain_ring, {flat, "model.rf.main.phase=70 deg"}), "will not be flat");
}

TEST_CASE("A tune that its samples may alias is warned of") {
    // J = (1 mm)^2 / (2 * 4 m), so the shift is 0.07, which samples ten turns apart take for -0.03.
    const Overrides detuned{point_bunches, "model.beam.offset.y.amplitude=1 mm",
                            "model.ring.amplitude_detuning.yy=5.6e5 1/m"};
    const Outcome close = outcome_of(plain_ring, detuned);
    CHECK(close.result("modes.y.tune") == Approx(9.44).margin(1e-6));
    CHECK(joined(close.summary.warnings, "").find("alias") == std::string::npos);
    Overrides sparse = detuned;
    sparse.emplace_back("output.series.every=10 steps");
    CHECK_HOLDS(joined(outcome_of(plain_ring, sparse).summary.warnings, ""), "modes.y.tune: samples 10 turns apart");
}

} // namespace lockstep::test
