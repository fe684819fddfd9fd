#pragma once

#include "physics/beams/method/machine.hpp"

namespace lockstep::beams {

/// The difference of a word's two halves, with mean 0 and variance 1.
template <class Real>
LOCKSTEP_HOST_DEVICE Real triangular(std::uint32_t word) {
    return Real(std::int32_t(word >> 16) - std::int32_t(word & 0xffff)) *
           Real(std::numbers::sqrt2 * std::numbers::sqrt3 / 65536);
}

inline constexpr double greatest_triangular = 2.45;

} // namespace lockstep::beams
