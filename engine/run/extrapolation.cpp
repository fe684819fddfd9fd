#include "engine/run/extrapolation.hpp"

#include <algorithm>
#include <cmath>

namespace lockstep {
namespace {

using Trend = Extrapolation::Trend;

constexpr double least_order = 0.5;       ///< below it, the correction is over twice the last change
constexpr double greatest_order = 4.5;    ///< above it, the last change is small by accident
constexpr double significance = 3;        ///< standard deviations that a change must exceed
constexpr double coverage = 2;            ///< standard deviations that go into an error
constexpr double safety = 1.25;           ///< for an order that a method may have
constexpr double safety_for_doubtful = 3; ///< and for any other

/// What is left of an error of first order, were it as large as the values and their scatter allow.
double error_of_finest(const AtLevels& values, const AtLevels& scatter) {
    const double whole_change = std::abs(values[2] - values[0]) + coverage * std::hypot(scatter[0], scatter[2]);
    return whole_change / 3 + coverage * scatter[2];
}

/// The error counts on no more than second order, since that is the most that holds for a whole module.
Extrapolation richardson(const AtLevels& values, const AtLevels& scatter) {
    const double first = values[1] - values[0];
    const double last = values[2] - values[1];
    const double ratio = first / last;
    const double order = std::log2(ratio);
    const bool is_whole = std::abs(order - std::round(order)) <= 0.1 * std::round(order);
    const double remainder = std::max(std::abs(last), std::abs(first) / 4) / (std::min(ratio, 4.0) - 1);
    const double scatter_of_limit =
        std::hypot(scatter[0], 2 * ratio * scatter[1], ratio * ratio * scatter[2]) / ((ratio - 1) * (ratio - 1));
    return {Trend::converging, order, values[2] + last / (ratio - 1),
            (is_whole ? safety : safety_for_doubtful) * remainder + coverage * scatter_of_limit};
}

} // namespace

Extrapolation extrapolate(const AtLevels& values, const AtLevels& scatter, double rounding) {
    if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) {
        return {Trend::undefined};
    }
    const auto has_changed = [&](int finer) {
        const double by_chance = significance * std::hypot(scatter[finer - 1], scatter[finer]);
        return std::abs(values[finer] - values[finer - 1]) > rounding + by_chance;
    };
    const auto finest_as = [&](Trend trend) {
        return Extrapolation{trend, std::nullopt, values[2], error_of_finest(values, scatter) + rounding};
    };
    if (!has_changed(1) && !has_changed(2)) {
        return scatter[0] > rounding ? finest_as(Trend::within_scatter)
                                     : Extrapolation{Trend::unchanged, std::nullopt, values[2]};
    }
    const double ratio = (values[1] - values[0]) / (values[2] - values[1]);
    if (!has_changed(2) || std::abs(ratio) > std::exp2(greatest_order)) {
        return finest_as(Trend::settled);
    }
    if (ratio < 0) {
        return {Trend::oscillating};
    }
    return ratio < std::exp2(least_order) ? Extrapolation{Trend::not_shrinking} : richardson(values, scatter);
}

} // namespace lockstep
