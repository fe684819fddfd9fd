#pragma once

#include "engine/compute/maths.hpp"

#include <algorithm>
#include <span>

namespace lockstep {

/// Two neighbouring samples, and the weight of the second.
struct Bracket {
    int low = 0;
    int high = 0;
    double weight = 0;
};

/// The samples round a fractional index, held to the ends. Within rounding of a sample only that sample is named, so
/// a missing neighbour does no harm.
inline Bracket bracket_at(double index, int count) {
    constexpr double rounding = 1e-7; // of a cell; map coordinates of 1e7 m carry an error of 1e-9 m
    const double held = std::clamp(index, 0.0, count - 1.0);
    if (std::abs(held - std::round(held)) < rounding) {
        return {int(std::round(held)), int(std::round(held)), 0};
    }
    return {int(held), int(held) + 1, held - std::floor(held)};
}

/// The samples round `x` in a list that does not fall, held to the ends.
inline Bracket bracket_in(std::span<const double> abscissae, double x) {
    const int above = int(std::upper_bound(abscissae.begin(), abscissae.end(), x) - abscissae.begin());
    const int low = std::max(above - 1, 0);
    if (above == 0 || above == int(abscissae.size()) || abscissae[low] == x) {
        return {low, low, 0};
    }
    return {low, above, (x - abscissae[low]) / (abscissae[above] - abscissae[low])};
}

/// Linear interpolation of `value(index)`. It is exact where the two values are equal.
template <class Value>
LOCKSTEP_HOST_DEVICE double linear(const Bracket& at, const Value& value) {
    const double low = value(at.low);
    return low + at.weight * (value(at.high) - low);
}

/// Bilinear interpolation of `value(column, row)`.
template <class Value>
LOCKSTEP_HOST_DEVICE double bilinear(const Bracket& x, const Bracket& y, const Value& value) {
    return linear(y, [&](int row) { return linear(x, [&](int column) { return value(column, row); }); });
}

/// The value at `x` of the broken line through the samples, constant beyond its ends.
inline double interpolate(std::span<const double> abscissae, std::span<const double> values, double x) {
    return linear(bracket_in(abscissae, x), [&](int index) { return values[index]; });
}

} // namespace lockstep
