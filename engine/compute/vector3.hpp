#pragma once

#include "engine/compute/maths.hpp"

#include <array>

namespace lockstep {

template <class T>
struct Vector3 {
    T x{};
    T y{};
    T z{};

    static LOCKSTEP_HOST_DEVICE Vector3 of(const std::array<T, 3>& values) { return {values[0], values[1], values[2]}; }

    template <class Other>
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Vector3<Other> as() const {
        return {Other(x), Other(y), Other(z)};
    }

    LOCKSTEP_HOST_DEVICE T& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
    LOCKSTEP_HOST_DEVICE T operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }

    friend LOCKSTEP_HOST_DEVICE Vector3 operator+(Vector3 a, Vector3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend LOCKSTEP_HOST_DEVICE Vector3 operator-(Vector3 a, Vector3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend LOCKSTEP_HOST_DEVICE Vector3 operator-(Vector3 a) { return {-a.x, -a.y, -a.z}; }
    friend LOCKSTEP_HOST_DEVICE Vector3 operator*(T factor, Vector3 a) {
        return {factor * a.x, factor * a.y, factor * a.z};
    }
    friend LOCKSTEP_HOST_DEVICE bool operator==(Vector3 a, Vector3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }
};

template <class Real>
LOCKSTEP_HOST_DEVICE Real dot(Vector3<Real> a, Vector3<Real> b) {
    return maths::fma(a.x, b.x, maths::fma(a.y, b.y, a.z * b.z));
}

/// `factor * a + b`, with one rounding in each component.
template <class Real>
LOCKSTEP_HOST_DEVICE Vector3<Real> multiply_add(Real factor, Vector3<Real> a, Vector3<Real> b) {
    return {maths::fma(factor, a.x, b.x), maths::fma(factor, a.y, b.y), maths::fma(factor, a.z, b.z)};
}

template <class Real>
LOCKSTEP_HOST_DEVICE Vector3<Real> cross(Vector3<Real> a, Vector3<Real> b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class Real>
LOCKSTEP_HOST_DEVICE Real norm(Vector3<Real> a) {
    return maths::sqrt(dot(a, a));
}

/// A vector no longer than `least` has no direction, and gives zero.
template <class Real>
LOCKSTEP_HOST_DEVICE Vector3<Real> direction_of(Vector3<Real> a, Real least = 0) {
    const Real length = norm(a);
    return length <= least ? Vector3<Real>() : (1 / length) * a;
}

} // namespace lockstep
