#pragma once

#include "engine/compute/maths_sets.hpp"

#include <array>

/// The junction's equation in normalised units, `m phase'' + g phase' + f(phase) = i(t) + sqrt(2 g theta) noise`, and
/// one step of it.
namespace lockstep::josephson {

/// Which terms a run has. Where these are constants, the compiler drops the code of the others.
struct Features {
    bool inertia = true;
    bool thermal = true;
    bool harmonics = false;
    bool gap = false;
    bool driven = false; ///< by signals or added noise
    bool marks = false;  ///< a trajectory must pause, with its whole state, at steps inside a block
    bool levels = false; ///< of forward flux
};

inline constexpr int highest_order = 8;

/// The term `sine sin(k phase) + cosine cos(k phase)` of the supercurrent.
template <class Real>
struct Harmonic {
    Real sine;
    Real cosine;
};

/// From order 2 up.
template <class Real>
using Harmonics = std::array<Harmonic<Real>, highest_order - 1>;

/// Adds `term(k, sin(k phase), cos(k phase))` to `sum` for each order from `Order` up.
template <int Order = 2, class Real, class Term>
LOCKSTEP_HOST_DEVICE Real add_orders(Real sum, maths::portable::Phasor<Real> first, maths::portable::Phasor<Real> below,
                                     const Term& term) {
    const maths::portable::Phasor<Real> own{maths::fma(below.cos, first.cos, -below.sin * first.sin),
                                            maths::fma(below.sin, first.cos, below.cos * first.sin)};
    sum += term(Order, own.sin, own.cos);
    if constexpr (Order < highest_order) {
        return add_orders<Order + 1>(sum, first, own, term);
    } else {
        return sum;
    }
}

/// f(phase).
template <class Real>
LOCKSTEP_HOST_DEVICE Real supercurrent(Real phase, const Harmonics<Real>& harmonics, Features features) {
    if (!features.harmonics) {
        return maths::Fastest<Real>::sin(phase);
    }
    const auto first = maths::Fastest<Real>::phasor(phase);
    return add_orders(first.sin, first, first, [&](int order, Real sin, Real cos) {
        return maths::fma(harmonics[order - 2].sine, sin, harmonics[order - 2].cosine * cos);
    });
}

/// The integral of f(phase).
template <class Real>
LOCKSTEP_HOST_DEVICE Real coupling_energy(Real phase, const Harmonics<Real>& harmonics, Features features) {
    const auto first = maths::Fastest<Real>::phasor(phase);
    if (!features.harmonics) {
        return -first.cos;
    }
    return add_orders(-first.cos, first, first, [&](int order, Real sin, Real cos) {
        return maths::fma(harmonics[order - 2].cosine, sin, -harmonics[order - 2].sine * cos) * Real(1.0 / order);
    });
}

/// What the phase and the velocity are counted from in a block. Added to the whole value, a step's change could be lost
/// in single precision: that of the phase at strong damping, and that of a running junction's velocity at weak damping.
template <class Real>
struct Anchor {
    Real phase;
    Real velocity; ///< 0 unless there are marks
};

template <class Real>
struct Motion {
    Real phase;    ///< from the anchor
    Real velocity; ///< from the anchor
    Real force;    ///< i - f(phase), which the next step starts with
    Real steps;    ///< taken in this block
};

/// What the resistor does in one step.
template <class Real>
struct Bath {
    Real half_step;
    Real loss; ///< the share of the velocity that it takes
    Real kick; ///< the standard deviation of what it adds: to the velocity, or to the phase when overdamped
};

/// The bath of a step with inertia, where `a = g step / 2`.
template <class Real>
LOCKSTEP_HOST_DEVICE Bath<Real> inertial_bath(Real half_step, Real a, Real temperature) {
    const Real scale = maths::fast::reciprocal(1 + a);
    return {half_step, 2 * a * scale, maths::fast::sqrt(4 * a * temperature) * scale};
}

/// A conductance that rises in a straight line across the gap.
template <class Real>
struct Gap {
    Real foot; ///< the speed at which the rise starts
    Real inverse_width;
    Real below; ///< `a` under the gap
    Real rise;  ///< of `a`
    Real temperature;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real at(Real velocity) const {
        return maths::fma(maths::clamp((maths::abs(velocity) - foot) * inverse_width, Real(0), Real(1)), rise, below);
    }

    /// Loss and noise follow the same conductance: that halfway through the loss. With the conductance at the start,
    /// the voltage on the gap would be low by an error of first order.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Bath<Real> bath_at(Real velocity, Real half_step) const {
        return inertial_bath(half_step, at(maths::fma(-at(velocity), velocity, velocity)), temperature);
    }
};

/// What acts on the junction in one step.
template <class Real>
struct Push {
    Real current; ///< at the step's end, or in its middle when overdamped
    Real normal;
    Real jump; ///< of Levy noise
};

template <class Real>
struct Junction {
    Bath<Real> bath;
    Gap<Real> gap;
    Harmonics<Real> harmonics;
};

/// The step of Gronbech-Jensen and Farago (2013), in the order kick, drift, bath, drift, kick.
template <class Real>
LOCKSTEP_HOST_DEVICE Motion<Real> inertial_step(const Motion<Real>& now, const Anchor<Real>& anchor,
                                                const Push<Real>& push, const Junction<Real>& junction,
                                                Features features) {
    using maths::fma;
    const Real half_step = junction.bath.half_step;
    const Real before_bath = fma(half_step, now.force, now.velocity);
    const Real velocity = features.marks ? anchor.velocity + before_bath : before_bath;
    const Bath<Real> bath = features.gap ? junction.gap.bath_at(velocity, half_step) : junction.bath;
    const Real kicked = fma(bath.kick, push.normal, features.driven ? before_bath + push.jump : before_bath);
    const Real after_bath = fma(-bath.loss, velocity, kicked);
    const Real phase =
        fma(half_step, velocity + (features.marks ? anchor.velocity + after_bath : after_bath), now.phase);
    const Real force = push.current - supercurrent(anchor.phase + phase, junction.harmonics, features);
    return {phase, fma(half_step, force, after_bath), force, now.steps + 1};
}

/// Heun's step for a junction with no capacitance.
template <class Real>
LOCKSTEP_HOST_DEVICE Motion<Real> overdamped_step(const Motion<Real>& now, const Anchor<Real>& anchor,
                                                  const Push<Real>& push, const Junction<Real>& junction,
                                                  Features features) {
    using maths::fma;
    const auto drift_at = [&](Real phase) {
        return push.current - supercurrent(anchor.phase + phase, junction.harmonics, features);
    };
    const Real half_step = junction.bath.half_step;
    const Real kicked = fma(junction.bath.kick, push.normal, features.driven ? now.phase + push.jump : now.phase);
    const Real drift = drift_at(now.phase);
    return {fma(half_step, drift + drift_at(fma(2 * half_step, drift, kicked)), kicked), now.velocity, now.force,
            now.steps + 1};
}

} // namespace lockstep::josephson
