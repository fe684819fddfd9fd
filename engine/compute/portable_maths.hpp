#pragma once

#include "engine/compute/maths.hpp"

#include <bit>
#include <cstdint>

/// Elementary functions as inline polynomials. They vectorise, give the same bits on every back end, and are good to a
/// few units in the last place.
namespace lockstep::maths::portable {
namespace detail {

constexpr double inverse_factorial(int n) {
    double factorial = 1;
    for (int factor = 2; factor <= n; ++factor) {
        factorial *= factor;
    }
    return 1 / factorial;
}

/// 1/First! + x/(First + Stride)! + x^2/(First + 2 Stride)! + ... as far as 1/Last!, by Horner's rule.
template <int First, int Last, int Stride, class Real>
LOCKSTEP_HOST_DEVICE Real factorial_series(Real x) {
    constexpr auto coefficient = Real(inverse_factorial(First));
    if constexpr (First >= Last) {
        return coefficient;
    } else {
        return fma(factorial_series<First + Stride, Last, Stride>(x), x, coefficient);
    }
}

/// 1/First + x/(First + 2) + x^2/(First + 4) + ... as far as 1/Last.
template <int First, int Last, class Real>
LOCKSTEP_HOST_DEVICE Real odd_reciprocal_series(Real x) {
    if constexpr (First >= Last) {
        return Real(1.0 / First);
    } else {
        return fma(odd_reciprocal_series<First + 2, Last>(x), x, Real(1.0 / First));
    }
}

template <class Real>
inline constexpr bool is_single = std::is_same_v<Real, float>;

/// 2^n for a whole n in the range of normal numbers.
template <class Real>
LOCKSTEP_HOST_DEVICE Real power_of_two(Real n) {
    using Bits = std::conditional_t<is_single<Real>, std::uint32_t, std::uint64_t>;
    constexpr int fraction_bits = std::numeric_limits<Real>::digits - 1;
    constexpr int bias = std::numeric_limits<Real>::max_exponent - 1;
    // Adding 2^fraction_bits leaves the biased exponent in the low bits, with no conversion to an integer.
    const Real shifted = n + Real((Bits(1) << fraction_bits) + bias);
    return std::bit_cast<Real>(Bits(std::bit_cast<Bits>(shifted) << fraction_bits));
}

template <class Real>
inline constexpr Real exp_limit = is_single<Real> ? 87 : 708;

/// x = doublings * log(2) + rest, for an x that is held within `exp_limit`.
template <class Real>
struct Doublings {
    Real doublings;
    Real rest;

    LOCKSTEP_HOST_DEVICE explicit Doublings(Real x) {
        constexpr auto ln2_high = Real(0.693145751953125); // few enough bits that its multiples are exact
        constexpr auto ln2_low = Real(1.42860682030941723212e-6);
        x = clamp(x, -exp_limit<Real>, exp_limit<Real>);
        doublings = rint(x * std::numbers::log2e_v<Real>);
        rest = fma(-doublings, ln2_low, fma(-doublings, ln2_high, x));
    }
};

} // namespace detail

/// e^x. The argument is held to the range in which the result is a normal number.
template <class Real>
LOCKSTEP_HOST_DEVICE Real exp(Real x) {
    const auto [doublings, rest] = detail::Doublings<Real>(x);
    return detail::factorial_series<0, (detail::is_single<Real> ? 7 : 13), 1>(rest) * detail::power_of_two(doublings);
}

/// (e^x - 1) / x, which is 1 at 0. The exponent is held as in `exp`.
template <class Real>
LOCKSTEP_HOST_DEVICE Real exprel(Real x) {
    const auto [doublings, rest] = detail::Doublings<Real>(x);
    const Real near_zero = detail::factorial_series<1, (detail::is_single<Real> ? 7 : 14), 1>(rest);
    const Real power = detail::power_of_two(doublings);
    return doublings == 0 ? near_zero : fma(near_zero * rest, power, power - 1) / x;
}

/// The natural logarithm of a positive normal number.
template <class Real>
LOCKSTEP_HOST_DEVICE Real log(Real x) {
    using Bits = std::conditional_t<detail::is_single<Real>, std::int32_t, std::int64_t>;
    constexpr int fraction_bits = std::numeric_limits<Real>::digits - 1;
    // x = 2^doublings * rest, with rest between sqrt(1/2) and sqrt(2).
    const auto bits = std::bit_cast<Bits>(x);
    const Bits doublings = (bits - std::bit_cast<Bits>(std::numbers::sqrt2_v<Real> / 2)) >> fraction_bits;
    const auto rest = std::bit_cast<Real>(Bits(bits - doublings * (Bits(1) << fraction_bits)));
    const Real ratio = (rest - 1) / (rest + 1);
    const Real series = detail::odd_reciprocal_series<1, (detail::is_single<Real> ? 9 : 21)>(ratio * ratio);
    return fma(Real(std::int32_t(doublings)), std::numbers::ln2_v<Real>, 2 * ratio * series);
}

/// x^(-1/3), for a positive x in the range of normal single-precision numbers.
template <class Real>
LOCKSTEP_HOST_DEVICE Real inverse_cbrt(Real x) {
    // The bits of a float are roughly its logarithm, which gives a start within 4 %. Newton's steps do the rest.
    constexpr std::int32_t offset = 0x54a23000;
    constexpr auto third = Real(1.0 / 3);
    const auto third_of_bits = std::int32_t(float(std::bit_cast<std::int32_t>(float(x))) * float(third));
    const auto refined = [x](Real y) { return fma(y * third, fma(-(x * y), y * y, Real(1)), y); };
    const Real root = refined(refined(refined(Real(std::bit_cast<float>(offset - third_of_bits)))));
    return detail::is_single<Real> ? root : refined(root);
}

template <class Real>
struct Phasor {
    Real cos;
    Real sin;
};

/// The cosine and sine of an angle given in turns, which loses no digits to the reduction of a large angle.
template <class Real>
LOCKSTEP_HOST_DEVICE Phasor<Real> phasor(Real turns) {
    constexpr int order = detail::is_single<Real> ? 10 : 18;
    const Real within_turn = turns - rint(turns);
    const Real quarters = rint(4 * within_turn);
    const Real angle = Real(2 * pi) * (within_turn - quarters / 4);
    const Real cosine = detail::factorial_series<0, order, 2>(-angle * angle);
    const Real sine = detail::factorial_series<1, order - 1, 2>(-angle * angle) * angle;
    const bool odd = abs(quarters) == 1;
    const Real sign = odd ? quarters : 1 - abs(quarters);
    return {sign * (odd ? -sine : cosine), sign * (odd ? cosine : sine)};
}

/// The sine alone, of an angle in turns, at half the cost.
template <class Real>
LOCKSTEP_HOST_DEVICE Real sine(Real turns) {
    const Real within_turn = turns - rint(turns);
    const Real folded =
        abs(within_turn) > Real(0.25) ? std::copysign(Real(0.5), within_turn) - within_turn : within_turn;
    const Real angle = Real(2 * pi) * folded;
    return detail::factorial_series<1, (detail::is_single<Real> ? 13 : 21), 2>(-angle * angle) * angle;
}

} // namespace lockstep::maths::portable
