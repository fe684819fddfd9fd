#pragma once

#include "engine/compute/vector3.hpp"

/// The contact of two bodies: Hertz and Mindlin's, with history, rolling resistance and cohesion. It has no branches,
/// so that a row of contacts vectorises. Swapping the bodies gives exactly the opposite force. Copies are not `const`,
/// since GCC would then keep them on the stack.
namespace lockstep::granular {

/// For a pair of materials. With the contact radius a and the reduced mass m, a spring has the stiffness `modulus a`,
/// and its dashpot the coefficient `damping sqrt(m a)`.
template <class Real>
struct alignas(16) Law {
    Real normal_modulus{}; ///< 2 E*
    Real shear_modulus{};  ///< 8 G*
    Real normal_damping{};
    Real shear_damping{};
    Real friction{};
    Real rolling_friction{};
    Real adhesion{};       ///< 2 pi times the work of adhesion
    Real energy_density{}; ///< 2 pi times that of simplified JKR cohesion
};

/// What a contact keeps from step to step.
template <class Real>
struct Springs {
    Vector3<Real> sliding;
    Vector3<Real> rolling;
    Real contact_radius{};
};

/// A grain, as its contacts need it.
template <class Real>
struct Body {
    Vector3<Real> velocity;
    Vector3<Real> spin;
    Real radius{};
    Real inverse_mass{};
};

/// The normal points from the other body to the grain, and motion is the grain's less the other's.
template <class Real>
struct Touch {
    Vector3<Real> normal;
    Vector3<Real> velocity; ///< at the contact point
    Vector3<Real> spin;
    Real overlap{};
    Real arm{};    ///< from the grain's centre to the contact point
    Real radius{}; ///< reduced
    Real mass{};   ///< reduced
};

/// On the grain.
template <class Real>
struct Push {
    Vector3<Real> force;
    Vector3<Real> moment; ///< against rolling

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Vector3<Real> torque(const Touch<Real>& touch) const {
        return multiply_add(touch.arm, cross(force, touch.normal), moment);
    }
};

template <class Real>
inline constexpr Real least_square = std::numeric_limits<Real>::min();

/// `excess` is the square of the sum of the radii, less that of the distance. Taken in double precision, it keeps the
/// digits of a small overlap.
template <class Real>
LOCKSTEP_HOST_DEVICE Touch<Real> touch_of_grains(Vector3<Real> offset, Real excess, Body<Real> own, Body<Real> other) {
    using maths::fast::reciprocal;
    Real distance = maths::fast::sqrt(maths::max(dot(offset, offset), least_square<Real>));
    Real reach = own.radius + other.radius;
    Touch<Real> touch;
    touch.normal = reciprocal(distance) * offset;
    touch.overlap = excess * reciprocal(reach + distance);
    touch.arm = own.radius - touch.overlap / 2;
    touch.radius = own.radius * other.radius * reciprocal(reach);
    touch.mass = reciprocal(own.inverse_mass + other.inverse_mass);
    Vector3<Real> turning = touch.arm * own.spin + (other.radius - touch.overlap / 2) * other.spin;
    touch.velocity = own.velocity - other.velocity - cross(turning, touch.normal);
    touch.spin = own.spin - other.spin;
    return touch;
}

template <class Real>
LOCKSTEP_HOST_DEVICE Vector3<Real> across(Vector3<Real> normal, Vector3<Real> vector) {
    return multiply_add(-dot(vector, normal), normal, vector);
}

template <class Real>
LOCKSTEP_HOST_DEVICE Vector3<Real> capped(Vector3<Real> vector, Real limit) {
    Real share = limit * maths::fast::reciprocal_sqrt(maths::max(dot(vector, vector), least_square<Real>));
    return maths::min(share, Real(1)) * vector;
}

/// A spring and a dashpot side by side, in a row with a friction slider.
template <class Real>
struct Slider {
    Vector3<Real> normal;
    Real unloading{}; ///< a spring that kept its force while the contact shrank would make energy
    Real impulse{};   ///< the stiffness times the step
    Real damping{};

    /// The force against `velocity`. It updates that of the spring.
    LOCKSTEP_HOST_DEVICE Vector3<Real> resist(Vector3<Real>& spring, Vector3<Real> velocity, Real limit) const {
        Vector3<Real> turned = across(normal, spring);
        Real length_squared = dot(spring, spring);
        Real left = maths::max(dot(turned, turned), Real(1e-12) * length_squared, least_square<Real>);
        Real scale = unloading * maths::fast::sqrt(maths::fast::quotient(length_squared, left));
        spring = capped(multiply_add(-impulse, velocity, scale * turned), limit);
        return capped(multiply_add(-damping, velocity, spring), limit);
    }
};

/// Advances the springs by one step. Cohesion enters neither the damping nor the limit of friction.
template <class Real>
LOCKSTEP_HOST_DEVICE Push<Real> contact(Law<Real> law, Touch<Real> touch, Springs<Real>& springs, Real step,
                                        bool resists_rolling) {
    using maths::fast::sqrt;
    Real contact_radius = sqrt(touch.radius * touch.overlap);
    Real inertia = sqrt(touch.mass * contact_radius);
    Real elastic = Real(2) / 3 * law.normal_modulus * contact_radius * touch.overlap;
    Real separating = dot(touch.velocity, touch.normal);
    Real repulsion = maths::max(maths::fma(-law.normal_damping * inertia, separating, elastic), Real(0));
    Real cohesion = touch.radius * maths::fma(law.energy_density, touch.overlap, law.adhesion);

    Real largest_radius = maths::max(contact_radius, springs.contact_radius, least_square<Real>);
    Slider<Real> slider{touch.normal, maths::fast::quotient(contact_radius, largest_radius),
                        law.shear_modulus * contact_radius * step, law.shear_damping * inertia};
    springs.contact_radius = contact_radius;

    Push<Real> push;
    push.force = slider.resist(springs.sliding, across(touch.normal, touch.velocity), law.friction * repulsion);
    push.force = multiply_add(repulsion - cohesion, touch.normal, push.force);
    if (resists_rolling) {
        Vector3<Real> rolling = touch.radius * across(touch.normal, touch.spin);
        push.moment = touch.radius * slider.resist(springs.rolling, rolling, law.rolling_friction * repulsion);
    } else {
        springs.rolling = {};
    }
    return push;
}

} // namespace lockstep::granular
