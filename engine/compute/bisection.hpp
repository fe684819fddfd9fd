#pragma once

namespace lockstep {

/// Where `function` changes its sign between `from` and `to`, which may be in either order.
template <class Function>
double bisect(const Function& function, double from, double to, int halvings = 54) {
    const bool starts_negative = function(from) < 0;
    for (int halving = 0; halving < halvings; ++halving) {
        const double middle = (from + to) / 2;
        ((function(middle) < 0) == starts_negative ? from : to) = middle;
    }
    return (from + to) / 2;
}

} // namespace lockstep
