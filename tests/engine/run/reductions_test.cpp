#include "engine/run/reductions.hpp"
#include "tests/support/support.hpp"

namespace lockstep::test {
namespace {

using namespace reductions;
using maths::not_a_number;
using maths::pi;

/// Samples at uneven times from 0 to `end`.
Curve unevenly(double end, const std::function<double(double)>& function) {
    Curve curve;
    for (int index = 0; index <= 2000; ++index) {
        const double share = index / 2000.0;
        curve.abscissae.push_back(end * share * (1 + share) / 2);
        curve.values.push_back(function(curve.abscissae.back()));
    }
    return curve;
}

} // namespace

TEST_CASE("Averages are weighted by interval") {
    const Curve wave = unevenly(3, [](double t) { return 1 + 2 * std::sin(2 * pi * t); });
    CHECK(mean(wave) == Approx(1).epsilon(1e-5));
    CHECK(standard_deviation(wave) == Approx(std::sqrt(2)).epsilon(1e-5));
    CHECK(rms(wave) == Approx(std::sqrt(3)).epsilon(1e-5));
    CHECK(slope(unevenly(2, [](double t) { return t * t; })) == Approx(2).epsilon(1e-5));
}

TEST_CASE("Values between samples are linear, in windows too") {
    const Curve curve{{0, 1, 3, 4}, {0, 4, -4, 1}};
    CHECK(value_at(curve, 1.5) == 2);
    CHECK(value_at(curve, 4 + 1e-13) == 1);
    CHECK(std::isnan(value_at(curve, 4.001)));
    CHECK(reductions::range(curve) == 8);
    CHECK(abscissa_of_max(curve) == 1);
    CHECK(crossing(curve, 2) == 0.5);
    CHECK(std::isnan(crossing(curve, 5)));

    const Curve part = window(curve, 1.5, 3.5);
    CHECK(max(part) == 2);
    CHECK(min(part) == -4);
    CHECK(final(part) == -1.5);
    CHECK(crossing(part, 0) == 2);
    CHECK(mean(part) == Approx((-1 * 1.5 - 2.75 * 0.5) / 2));
    CHECK(mean(window(curve, 1.5, 1.5)) == 2);
}

TEST_CASE("Reductions skip NaN, and are not defined where there is nothing") {
    const Curve gappy{{0, 1, 2, 3, 5, 6}, {not_a_number, 2, 2, not_a_number, 7, not_a_number}};
    CHECK(mean(gappy) == 2);
    CHECK(min(gappy) == 2);
    CHECK(max(gappy) == 7);
    CHECK(final(gappy) == 7);
    for (const auto reduce :
         {mean, standard_deviation, rms, min, max, final, slope, frequency, growth_rate, abscissa_of_max}) {
        CHECK(std::isnan(reduce(window(gappy, 7, 8))));
        CHECK(std::isnan(reduce({{0, 1}, {not_a_number, not_a_number}})));
    }
}

TEST_CASE("The dominant frequency is found between the bins, even from a few cycles") {
    const double end = GENERATE(2.3, 20.0);
    CHECK(frequency(unevenly(end, [](double t) { return 5 + std::sin(2 * pi * 1.137 * t + 1); })) ==
          Approx(1.137).epsilon(1e-5));
    CHECK(std::isnan(frequency(unevenly(end, [&](double t) { return std::cos(t / end); }))));
    const auto two_tones = [](double t) { return std::sin(2 * pi * 1.137 * t) + 0.6 * std::sin(2 * pi * 4 * t); };
    CHECK(frequency(unevenly(end, two_tones)) == Approx(1.137).epsilon(1e-3));
}

TEST_CASE("The growth rate is that of the envelope") {
    const double rate = GENERATE(0.3, -0.45);
    const double offset = GENERATE(0.0, 10.0);
    CHECK(growth_rate(unevenly(10, [&](double t) { return offset + std::exp(rate * t) * std::sin(9 * t); })) ==
          Approx(rate).epsilon(0.01));
    CHECK(growth_rate(unevenly(10, [&](double t) { return 3 * std::exp(rate * t); })) == Approx(rate).epsilon(1e-9));
    const auto rippled = [&](double t) { return std::exp(rate * t) * (1 + 0.05 * std::sin(200 * t)); };
    CHECK(growth_rate(unevenly(10, rippled)) == Approx(rate).epsilon(0.01));
}

} // namespace lockstep::test
