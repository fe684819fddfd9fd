#pragma once

#include "engine/compute/portable.hpp"

#include <cmath>
#include <limits>
#include <numbers>
#include <type_traits>

/// Arithmetic for code that runs on both back ends. What is in `maths` itself is exactly rounded, so it gives the same
/// bits everywhere. `maths::fast` is the hardware's best. The elementary functions are in portable_maths.hpp and
/// maths_sets.hpp.
namespace lockstep::maths {

inline constexpr double pi = std::numbers::pi;
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
inline constexpr double infinity = std::numeric_limits<double>::infinity();

using std::abs;
using std::floor;
using std::fma;
using std::rint;
using std::sqrt;

/// Whether a NaN survives `min` or `max` depends on the back end. Write the comparison out where it must.
template <class T>
LOCKSTEP_HOST_DEVICE T min(T a, T b) {
#ifdef __CUDA_ARCH__
    if constexpr (std::is_same_v<T, float>) {
        return fminf(a, b);
    }
#endif
    return a < b ? a : b;
}

template <class T>
LOCKSTEP_HOST_DEVICE T max(T a, T b) {
#ifdef __CUDA_ARCH__
    if constexpr (std::is_same_v<T, float>) {
        return fmaxf(a, b);
    }
#endif
    return a > b ? a : b;
}

template <class T, class... More>
LOCKSTEP_HOST_DEVICE T min(T a, T b, T c, More... more) {
    return maths::min(maths::min(a, b), c, more...);
}

template <class T, class... More>
LOCKSTEP_HOST_DEVICE T max(T a, T b, T c, More... more) {
    return maths::max(maths::max(a, b), c, more...);
}

template <class T>
LOCKSTEP_HOST_DEVICE T clamp(T value, T low, T high) {
    return maths::min(maths::max(value, low), high);
}

template <class T>
LOCKSTEP_HOST_DEVICE T square(T value) {
    return value * value;
}

template <class Real>
LOCKSTEP_HOST_DEVICE bool is_finite(Real value) {
    return abs(value) <= std::numeric_limits<Real>::max();
}

/// How many parts of `size` it takes to cover `total`.
template <class Integer>
LOCKSTEP_HOST_DEVICE constexpr Integer parts_to_cover(Integer total, Integer size) {
    return (total + size - 1) / size;
}

/// The place of the lowest bit that is set, in a word that has one.
LOCKSTEP_HOST_DEVICE int lowest_bit(unsigned word) {
#ifdef __CUDA_ARCH__
    return __ffs(int(word)) - 1;
#else
    return __builtin_ctz(word);
#endif
}

/// Exactly rounded, except in single precision on a GPU: there they are one instruction, good to about one unit in the
/// last place, and take denormals for zero.
namespace fast {

template <class Real>
LOCKSTEP_HOST_DEVICE Real reciprocal(Real value) {
#ifdef __CUDA_ARCH__
    if constexpr (std::is_same_v<Real, float>) {
        asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(value));
        return value;
    }
#endif
    return 1 / value;
}

template <class Real>
LOCKSTEP_HOST_DEVICE Real sqrt(Real value) {
#ifdef __CUDA_ARCH__
    if constexpr (std::is_same_v<Real, float>) {
        asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
        return value;
    }
#endif
    return std::sqrt(value);
}

template <class Real>
LOCKSTEP_HOST_DEVICE Real quotient(Real numerator, Real denominator) {
#ifdef __CUDA_ARCH__
    if constexpr (std::is_same_v<Real, float>) {
        return numerator * reciprocal(denominator);
    }
#endif
    return numerator / denominator;
}

/// On the CPU it is rounded twice.
template <class Real>
LOCKSTEP_HOST_DEVICE Real reciprocal_sqrt(Real value) {
#ifdef __CUDA_ARCH__
    if constexpr (std::is_same_v<Real, float>) {
        asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
        return value;
    }
#endif
    return 1 / std::sqrt(value);
}

} // namespace fast
} // namespace lockstep::maths
