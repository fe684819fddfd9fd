#pragma once

/// The parts of the standard library that the headers for kernels use. NVRTC has none of it.
namespace std {

using int16_t = short;
using int32_t = int;
using int64_t = long;
using uint8_t = unsigned char;
using uint16_t = unsigned short;
using uint32_t = unsigned;
using uint64_t = unsigned long;

template <class A, class B>
inline constexpr bool is_same_v = false;
template <class A>
inline constexpr bool is_same_v<A, A> = true;

template <bool Condition, class A, class B>
struct conditional {
    using type = A;
};
template <class A, class B>
struct conditional<false, A, B> {
    using type = B;
};
template <bool Condition, class A, class B>
using conditional_t = typename conditional<Condition, A, B>::type;
template <class T>
using type_identity_t = conditional_t<true, T, T>;

template <class T, uint64_t Size>
struct array {
    using value_type = T;

    T values[Size];

    constexpr T& operator[](uint64_t index) { return values[index]; }
    constexpr const T& operator[](uint64_t index) const { return values[index]; }
    constexpr T* data() { return values; }
    constexpr const T* data() const { return values; }
};

template <class To, class From>
constexpr To bit_cast(From value) {
    return __builtin_bit_cast(To, value);
}

template <class Real>
struct numeric_limits {
    static constexpr bool is_single = is_same_v<Real, float>;
    static constexpr int digits = is_single ? 24 : 53;
    static constexpr int max_exponent = is_single ? 128 : 1024;

    static constexpr Real min() { return Real(is_single ? 0x1p-126 : 0x1p-1022); }
    static constexpr Real max() { return Real(is_single ? 0x1.fffffep127 : 0x1.fffffffffffffp1023); }
    static constexpr Real infinity() { return Real(bit_cast<double>(0x7ff0000000000000)); }
    static constexpr Real quiet_NaN() { return Real(bit_cast<double>(0x7ff8000000000000)); }
};

namespace numbers {
inline constexpr double pi = 3.141592653589793238;
inline constexpr double ln2 = 0.693147180559945309;
template <class Real>
inline constexpr auto ln2_v = Real(ln2);
template <class Real>
inline constexpr auto log2e_v = Real(1.442695040888963407);
template <class Real>
inline constexpr auto log10e_v = Real(0.434294481903251828);
template <class Real>
inline constexpr auto sqrt2_v = Real(1.414213562373095049);
template <class Real>
inline constexpr auto inv_sqrtpi_v = Real(0.564189583547756287);
} // namespace numbers

using ::abs, ::ceil, ::copysign, ::floor, ::fma, ::isnan, ::rint, ::round, ::sqrt;

// A kernel that is compiled at run time takes the portable functions, but must parse the calls to these.
using ::acos, ::acosh, ::asin, ::asinh, ::atan, ::atan2, ::atanh, ::cbrt, ::cos, ::cosh, ::erf, ::erfc, ::exp, ::expm1,
    ::hypot, ::log, ::log10, ::log2, ::pow, ::sin, ::sinh, ::tan, ::tanh;

} // namespace std
