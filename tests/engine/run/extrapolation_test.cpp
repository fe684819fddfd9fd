#include "engine/run/extrapolation.hpp"
#include "tests/support/support.hpp"

#include <random>

namespace lockstep::test {
namespace {

using Trend = Extrapolation::Trend;

/// Of 7 + h^order + next h^(order + 1), from h = 1/4.
AtLevels with_error(double order, double next = 0) {
    const auto at = [&](double h) { return 7 + std::pow(h, order) * (1 + next * h); };
    return {at(0.25), at(0.125), at(0.0625)};
}

Trend trend_of(const AtLevels& values, double scatter = 0) {
    return extrapolate(values, {scatter, scatter, scatter}, 1e-12).trend;
}

} // namespace

TEST_CASE("An error that is a power of the spacing is removed exactly") {
    const double order = GENERATE(0.6, 1.0, 1.5, 2.0, 4.0);
    const Extrapolation found = extrapolate(with_error(order), {}, 0);
    CHECK(std::abs(*found.order - order) < 1e-9);
    CHECK(std::abs(*found.limit - 7) < 1e-12);
}

TEST_CASE("The error estimate holds the limit when the next term is large") {
    const Extrapolation found = extrapolate(with_error(GENERATE(1.0, 2.0, 3.0), GENERATE(-0.8, 1.0, 4.0, 20.0)), {}, 0);
    REQUIRE(found.trend == Trend::converging);
    CHECK(std::abs(*found.limit - 7) < *found.error);
}

TEST_CASE("Values that do not converge give no order and no limit") {
    CHECK(trend_of({1, 2, 3}) == Trend::not_shrinking);
    CHECK(trend_of({1, 1, 3}) == Trend::not_shrinking);
    CHECK(trend_of({1, 2, 1.5}) == Trend::oscillating);
    CHECK(trend_of({1, maths::not_a_number, 1}) == Trend::undefined);
    CHECK(!extrapolate({1, 2, 4}, {}, 0).limit);
    CHECK(trend_of({1, 1, 1}) == Trend::unchanged);
    CHECK(trend_of({1, 2, 2}) == Trend::settled);
    CHECK(*extrapolate({1, 2, 2}, {}, 0).error > 0.3);
}

TEST_CASE("Scatter alone is not taken for convergence, and the error allows for it") {
    std::mt19937 random(1);
    std::normal_distribution<double> noise;
    int within_scatter = 0;
    int covered = 0;
    for (int trial = 0; trial < 1000; ++trial) {
        const Extrapolation found = extrapolate({noise(random), noise(random), noise(random)}, {1, 1, 1}, 0);
        CHECK(found.trend != Trend::converging);
        within_scatter += found.trend == Trend::within_scatter ? 1 : 0;
        covered += found.limit && std::abs(*found.limit) < *found.error ? 1 : 0;
    }
    CHECK(within_scatter > 980);
    CHECK(covered > 980);
}

} // namespace lockstep::test
