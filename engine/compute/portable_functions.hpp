#pragma once

#include "engine/compute/portable_maths.hpp"

/// The functions that a formula may call, with the same bits on every back end. Unlike those of portable_maths.hpp they
/// take any argument, and give infinity or NaN where the C library does.
namespace lockstep::maths::portable {

template <class Real>
LOCKSTEP_HOST_DEVICE Real whole_range_exp(Real x) {
    const bool is_far = abs(x) > detail::exp_limit<Real>;
    const Real root = exp(is_far ? x / 2 : x);
    return std::isnan(x) ? x : is_far ? root * root : root;
}

template <class Real>
LOCKSTEP_HOST_DEVICE Real whole_range_log(Real x) {
    const bool is_denormal = x < std::numeric_limits<Real>::min();
    const Real usable = x > 0 && is_finite(x) ? (is_denormal ? x * Real(0x1p64) : x) : 1;
    const Real logarithm = log(usable) - (is_denormal ? 64 * std::numbers::ln2_v<Real> : 0);
    return x < 0 ? Real(not_a_number) : x == 0 ? -Real(infinity) : is_finite(x) ? logarithm : x;
}

template <class Real>
LOCKSTEP_HOST_DEVICE Real expm1(Real x) {
    return abs(x) < 1 ? x * exprel(x) : whole_range_exp(x) - 1;
}

/// The quotient makes up for the rounding of 1 + x.
template <class Real>
LOCKSTEP_HOST_DEVICE Real log1p(Real x) {
    const Real sum = 1 + x;
    return sum == 1 ? x : whole_range_log(sum) * (abs(x) < 1 ? x / (sum - 1) : 1);
}

template <class Real>
LOCKSTEP_HOST_DEVICE Real hypot(Real a, Real b) {
    const Real larger = max(abs(a), abs(b));
    return larger == 0 || !is_finite(larger) ? larger : larger * sqrt(1 + square(min(abs(a), abs(b)) / larger));
}

/// Two halvings of the angle leave a tangent under 0.2, for which the series is short.
template <class Real>
LOCKSTEP_HOST_DEVICE Real atan(Real x) {
    const auto halved = [](Real tangent) { return tangent / (1 + sqrt(1 + tangent * tangent)); };
    const Real small = halved(halved(abs(x) > 1 ? 1 / abs(x) : abs(x)));
    const Real angle =
        4 * small * detail::odd_reciprocal_series<1, (detail::is_single<Real> ? 11 : 23)>(-small * small);
    return std::copysign(abs(x) > 1 ? Real(pi / 2) - angle : angle, x);
}

template <class Real>
LOCKSTEP_HOST_DEVICE Real atan2(Real y, Real x) {
    const Real acute = y == 0 ? 0 : atan(abs(y / x));
    return std::copysign(x < 0 ? Real(pi) - acute : acute, y);
}

template <class Real>
LOCKSTEP_HOST_DEVICE Real cbrt(Real x) {
    if (x == 0 || !is_finite(x)) {
        return x;
    }
    const Real guess = exp(whole_range_log(abs(x)) / 3);
    return std::copysign(guess + (abs(x) / (guess * guess) - guess) / 3, x);
}

/// 0^0 is 1.
template <class Real>
LOCKSTEP_HOST_DEVICE Real pow(Real base, Real exponent) {
    const bool is_whole = exponent == rint(exponent);
    if (is_whole && abs(exponent) <= 64) {
        Real power = 1;
        for (int rest = int(abs(exponent)); rest > 0; rest /= 2, base *= base) {
            power *= rest % 2 == 1 ? base : 1;
        }
        return exponent < 0 ? 1 / power : power;
    }
    const Real size = whole_range_exp(exponent * whole_range_log(is_whole ? abs(base) : base));
    return base < 0 && exponent / 2 != rint(exponent / 2) ? -size : size;
}

template <class Real>
LOCKSTEP_HOST_DEVICE Real cosh(Real x) {
    return (whole_range_exp(x) + whole_range_exp(-x)) / 2;
}

template <class Real>
LOCKSTEP_HOST_DEVICE Real tanh(Real x) {
    const Real fall = expm1(-2 * abs(x));
    return std::copysign(fall / (fall + 2), x);
}

template <class Real>
LOCKSTEP_HOST_DEVICE Real asinh(Real x) {
    return is_finite(x) ? std::copysign(log1p(abs(x) + x * (x / (1 + hypot(Real(1), x)))), x) : x;
}

namespace detail {

inline constexpr double erf_crossover = 1.5;

/// Abramowitz and Stegun 7.1.6, whose terms all have one sign.
template <class Real>
LOCKSTEP_HOST_DEVICE Real erf_near_zero(Real x) {
    Real sum = 1;
    for (int odd = 61; odd > 1; odd -= 2) {
        sum = 1 + sum * 2 * x * x / Real(odd);
    }
    return 2 * std::numbers::inv_sqrtpi_v<Real> * x * sum * exp(-x * x);
}

/// The continued fraction of Abramowitz and Stegun 7.1.14.
template <class Real>
LOCKSTEP_HOST_DEVICE Real erfc_in_tail(Real x) {
    Real fraction = x;
    for (int depth = 100; depth > 0; --depth) {
        fraction = x + Real(depth) / 2 / fraction;
    }
    return std::numbers::inv_sqrtpi_v<Real> * whole_range_exp(-x * x) / fraction;
}

} // namespace detail

template <class Real>
LOCKSTEP_HOST_DEVICE Real erf(Real x) {
    return abs(x) < Real(detail::erf_crossover) ? detail::erf_near_zero(x)
                                                : std::copysign(1 - detail::erfc_in_tail(abs(x)), x);
}

template <class Real>
LOCKSTEP_HOST_DEVICE Real erfc(Real x) {
    return x < Real(detail::erf_crossover) ? 1 - erf(x) : detail::erfc_in_tail(x);
}

} // namespace lockstep::maths::portable
