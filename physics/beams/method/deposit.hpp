#pragma once

#include "physics/beams/method/machine.hpp"

#include <bit>

namespace lockstep::beams {

/// The integer in which a tile deposits.
template <class Real>
using Fixed = std::conditional_t<std::is_same_v<Real, float>, std::int32_t, std::int64_t>;

/// The nearest, below 2^51. Before AVX-512 there is no vector instruction for a double, but a sum rounds it as well.
template <class Real>
LOCKSTEP_HOST_DEVICE Fixed<Real> to_fixed(Real value) {
    if constexpr (std::is_same_v<Real, float>) {
        return std::int32_t(maths::rint(value));
    } else {
        constexpr double shift = 0x1.8p52;
        return std::int64_t(std::bit_cast<std::uint64_t>(value + shift) - std::bit_cast<std::uint64_t>(shift));
    }
}

template <class Real>
LOCKSTEP_HOST_DEVICE Real between_nodes(Real own, Real next, Real beyond) {
    return maths::fma(beyond, next - own, own);
}

/// A delay between two nodes. One outside the grid is at its end.
template <class Real>
struct GridPlace {
    int node;
    Real beyond; ///< the weight of the next node
    bool is_outside;

    LOCKSTEP_HOST_DEVICE GridPlace(Real from_centre, Real nodes_per_second, Real last_node) {
        const Real place = maths::fma(from_centre, nodes_per_second, last_node / 2);
        const Real held = maths::clamp(place, Real(0), last_node);
        node = int(held);
        beyond = held - Real(node);
        is_outside = held != place;
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real read(const Real* values) const {
        return between_nodes(values[node], values[node + 1], beyond);
    }
};

} // namespace lockstep::beams
