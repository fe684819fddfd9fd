#pragma once

#include "engine/compute/portable_maths.hpp"

namespace lockstep {

/// A complex number for code that runs on both back ends.
struct Complex {
    double re = 0;
    double im = 0;

    friend LOCKSTEP_HOST_DEVICE Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
    friend LOCKSTEP_HOST_DEVICE Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
    friend LOCKSTEP_HOST_DEVICE Complex operator*(double a, Complex b) { return {a * b.re, a * b.im}; }

    friend LOCKSTEP_HOST_DEVICE Complex operator*(Complex a, Complex b) {
        return {maths::fma(a.re, b.re, -a.im * b.im), maths::fma(a.re, b.im, a.im * b.re)};
    }

    /// e to this power.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Complex exp() const {
        const auto direction = maths::portable::phasor(im * (0.5 / maths::pi));
        return maths::portable::exp(re) * Complex{direction.cos, direction.sin};
    }
};

} // namespace lockstep
