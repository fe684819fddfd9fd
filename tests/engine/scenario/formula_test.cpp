#include "tests/support/support.hpp"

namespace lockstep::test {

TEST_CASE("Formulas follow the usual rules") {
    const Scope scope{{{"a", 3}, {"points.0.rate", 7}}, {"x"}};
    const std::vector<std::pair<const char*, double>> cases{{"= 1 + 2 * 3 - 4 / 8", 6.5},
                                                            {"-a^2", -9},
                                                            {"2^3^2", 512},
                                                            {"2^-1", 0.5},
                                                            {"2**3", 8},
                                                            {"8 / 4 / 2", 1},
                                                            {"1 - 2 - 3", -4},
                                                            {"min(3, 1, 2) + max(x, a)", 4},
                                                            {"log(exp(2)) + log10(1e3)", 5},
                                                            {"cos(pi)", -1},
                                                            {"(a > 2) + (a <= 2) + (a == 3) + (a != 3)", 2},
                                                            {"1 || 0 && 0", 1},
                                                            {"!a", 0},
                                                            {"x < 0 ? 1 : x < 3 ? 2 : 3", 2},
                                                            {"x > 5 ? sqrt(-1) : 4", 4},
                                                            {"x > 5 && log(-1) > 0", 0},
                                                            {"mod(-1, 4)", 3},
                                                            {"atan2(1, 0)", maths::pi / 2},
                                                            {"points.0.rate * .5", 3.5},
                                                            {"hypot(3, 4) * sech(0)", 5}};
    for (const auto& [text, expected] : cases) {
        INFO(text);
        CHECK(Formula(text, scope)(std::array{2.0}) == Approx(expected).epsilon(1e-15));
    }
}

TEST_CASE("A NaN is not hidden by min, max or a comparison") {
    for (const char* text : {"max(0, sqrt(-1))", "min(sqrt(-1), 0)", "sqrt(-1) > 0 ? 1 : 2"}) {
        CHECK(std::isnan(Formula(text, {})()));
    }
}

TEST_CASE("A module can add functions") {
    const Formula formula("1 + ramp(2, 5)", {{}, {}, {{"other", 0}, {"ramp", 2}}});
    const auto functions = [](std::uint32_t slot, const double* arguments) {
        return slot * (arguments[1] - arguments[0]);
    };
    CHECK(bytecode::evaluate<bytecode::Libm, double>(formula.program().data(), int(formula.program().size()), nullptr,
                                                     functions) == 4);
}

TEST_CASE("A bad formula is refused with its cause") {
    const Scope scope{{{"depth", 3}, {"y", 1}}, {"x", "y"}};
    const std::vector<std::pair<std::string, const char*>> cases{{"2 * dpeth", "did you mean \"depth\"?"},
                                                                 {"sqr(2)", "did you mean \"sqrt\"?"},
                                                                 {"(1 + 2", "expected \")\""},
                                                                 {"2 m", "take no unit"},
                                                                 {"1 +", "expected a number"},
                                                                 {"max(1)", "2 or more"},
                                                                 {"sin(1, 2)", "1 argument"},
                                                                 {"0 < x < 1", "cannot be chained"},
                                                                 {"y", "rename the parameter"},
                                                                 {std::string(5000, '('), "too deeply"},
                                                                 {std::string(5000, '-') + "1", "too deeply"}};
    for (const auto& bad : cases) {
        CHECK_HOLDS(refusal([&] { Formula(bad.first, scope); }), bad.second);
    }
}

} // namespace lockstep::test
