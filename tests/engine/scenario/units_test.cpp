#include "engine/scenario/values.hpp"
#include "tests/support/support.hpp"

namespace lockstep::test {
namespace {

double value_of(const std::string& text, const std::string& unit) {
    Node node = Node::scalar(text);
    return read_quantity(node, unit, Reading({}, {}));
}

} // namespace

TEST_CASE("Quantities come out in the key's unit") {
    using maths::pi;
    const std::vector<std::tuple<const char*, const char*, double>> cases{{"20 ms", "s", 0.02},
                                                                          {"2.4 GHz", "Hz", 2.4e9},
                                                                          {"9.81 m/s^2", "m/s^2", 9.81},
                                                                          {"4m", "m", 4},
                                                                          {"0", "m", 0},
                                                                          {"30 deg", "rad", pi / 6},
                                                                          {"30°", "rad", pi / 6},
                                                                          {"200 kohm/m", "ohm/m", 2e5},
                                                                          {"3000 N s/m", "kg/s", 3000},
                                                                          {"1.5 1/m", "1/m", 1.5},
                                                                          {"2 km^-1", "1/m", 0.002},
                                                                          {"5 %", "1", 0.05},
                                                                          {"1e-9", "1", 1e-9},
                                                                          {"10 min", "s", 600},
                                                                          {"3 µs", "s", 3e-6},
                                                                          {"3 μs", "s", 3e-6},
                                                                          {"3 us", "s", 3e-6},
                                                                          {"2 Ω", "ohm", 2},
                                                                          {"−2\u00A0cm", "m", -0.02},
                                                                          {"20 degC", "K", 293.15},
                                                                          {"10 ft", "m", 3.048},
                                                                          {"+1 m", "m", 1},
                                                                          {"60 bpm", "Hz", 1},
                                                                          {"43 dBm", "dBm", 43},
                                                                          {"10 W", "dBm", 40},
                                                                          {"0 dBW", "dBm", 30},
                                                                          {"0 dBd", "dBi", 2.15},
                                                                          {"3 GeV", "eV", 3e9},
                                                                          {"3 GeV", "", 3e9},
                                                                          {"1 keV", "J", 1.602176634e-16},
                                                                          {"1 rad/s", "Hz", 0.5 / pi},
                                                                          {"1 kHz", "rad/s", 2000 * pi},
                                                                          {"60 rpm", "Hz", 1},
                                                                          {"2 cm", "", 0.02},
                                                                          {"= 2 * 3", "m", 6}};
    for (const auto& [text, unit, expected] : cases) {
        INFO(text);
        CHECK(value_of(text, unit) == Approx(expected).epsilon(1e-14).scale(0));
    }
    CHECK(value_of("21 mm", "m") == 0.021);
}

TEST_CASE("A quantity that would be a guess is refused with its cause") {
    const std::vector<std::array<const char*, 3>> cases{{"20", "s", "add a unit, as in \"20 s\""},
                                                        {"10", "rad", "\"10 deg\""},
                                                        {"2 m", "s", "expected a time"},
                                                        {"5 deg", "1", "expected a plain number"},
                                                        {"5 %", "rad", "expected an angle"},
                                                        {"2 parsnips", "m", "is not a unit"},
                                                        {"1,5 m", "m", "decimal point"},
                                                        {"1 000 m", "m", "no separators"},
                                                        {"1.5.2 m", "m", "is not a unit"},
                                                        {"2 - 3 m", "m", "is not a unit"},
                                                        {"3 dBd", "Hz", "expected a frequency"},
                                                        {"nan m", "m", "expected a length"},
                                                        {"1e999 m", "m", "expected a length"},
                                                        {"= 1 / 0", "m", "not a finite number"},
                                                        {"3 dB", "dBm", "dBm"}};
    for (const auto& bad : cases) {
        CHECK_HOLDS(refusal([&] { value_of(bad[0], bad[1]); }), bad[2]);
    }
}

TEST_CASE("Results are printed with a prefix") {
    CHECK(readable(0.00556, "m") == "5.56 mm");
    CHECK(readable(0.99999, "m") == "1 m");
    CHECK(readable(4000, "s") == "4000 s");
    CHECK(readable(123456, "m^2") == "123456 m^2");
    CHECK(readable(0, "m") == "0 m");
    CHECK(readable(maths::pi / 6, "rad") == "30 deg");
}

TEST_CASE("A spin counts turns however hertz is spelt, and is refused where that is unclear") {
    CHECK(Conversion("hertz", units::spin)(1) == Conversion("Hz", units::spin)(1));
    CHECK(Conversion("rpm", units::spin)(60) == Approx(Conversion("Hz", units::spin)(1)));
    CHECK(Conversion("1/s", units::spin)(1) == 1);
    CHECK_FALSE(is_convertible("1/min", units::spin));
}

TEST_CASE("A conversion heeds the zero of both units") {
    CHECK(Conversion("K", "degC")(310) == Approx(36.85));
    CHECK(Conversion("degF", "degC")(212) == Approx(100));
}

} // namespace lockstep::test
