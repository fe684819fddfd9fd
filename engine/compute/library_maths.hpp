#pragma once

#include "engine/compute/maths.hpp"

#include <bit>
#include <cstdint>

/// The rest of the fast set: libm's functions on a CPU and CUDA's on a GPU. They differ in their last bits.
namespace lockstep::maths::fast {

using std::asin;
using std::atan;
using std::atan2;
using std::cbrt;
using std::cos;
using std::exp;
using std::log;
using std::pow;
using std::sin;

/// libm's own takes twice as long.
template <class Real>
LOCKSTEP_HOST_DEVICE Real log10(Real value) {
    return std::log(value) * std::numbers::log10e_v<Real>;
}

template <class Real>
struct Rounded {
    int whole;
    Real rest; ///< from -1/2 to 1/2
};

/// The nearest whole number to a value under 2^22 in size. A GPU adds eight times as fast as it converts.
template <class Real>
LOCKSTEP_HOST_DEVICE Rounded<Real> rounded(Real value) {
    if constexpr (std::is_same_v<Real, float>) {
        constexpr float shift = 0x1.8p23F; // the last bit of a sum with this counts ones
        const float shifted = value + shift;
        return {std::bit_cast<std::int32_t>(shifted) - std::bit_cast<std::int32_t>(shift), value - (shifted - shift)};
    } else {
        const Real whole = rint(value);
        return {int(whole), value - whole};
    }
}

} // namespace lockstep::maths::fast
