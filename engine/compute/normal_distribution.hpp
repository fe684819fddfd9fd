#pragma once

#include <cmath>
#include <numbers>

namespace lockstep {

/// The chance that a standard normal variable is below `x`.
inline double normal_cdf(double x) {
    return std::erfc(-x / std::numbers::sqrt2) / 2;
}

/// The inverse of `normal_cdf`, by bisection to the last bit.
inline double probit(double probability) {
    double low = -40;
    double high = 40;
    for (int halving = 0; halving < 64; ++halving) {
        const double middle = (low + high) / 2;
        const double below = normal_cdf(middle);
        if (below == probability) {
            return middle;
        }
        (below < probability ? low : high) = middle;
    }
    return low;
}

} // namespace lockstep
