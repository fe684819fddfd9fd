#pragma once

#include "physics/josephson/method/junction.hpp"

/// When a trajectory halts inside a block. It is held where it halted, without a branch, until the block is over.
namespace lockstep::josephson {

template <class Real>
struct Limits {
    Real first; ///< it takes the steps of the block from this one,
    Real last;  ///< up to but without this one
    Real lower; ///< phase, from the anchor
    Real upper;
    Real low_level; ///< of forward flux, as an energy
    Real high_level;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool holds(Real phase) const { return phase > lower && phase < upper; }
};

/// How far a junction has come on its way out of a well.
template <class Real>
struct Level {
    Real bias;
    Real bottom;  ///< the potential at the minimum
    Real minimum; ///< its phase
    Real top;     ///< the phase of the lower barrier
    Real side;    ///< on which that lies: 1 or -1
    Real kinetic; ///< 1/2 where the kinetic energy counts, and else 0

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real of(const Motion<Real>& motion, const Anchor<Real>& anchor,
                                               const Harmonics<Real>& harmonics, Features features) const {
        const Real phase = anchor.phase + motion.phase;
        const Real potential = maths::fma(-bias, phase, coupling_energy(phase, harmonics, features));
        const Real energy = maths::fma(kinetic * motion.velocity, motion.velocity, potential - bottom);
        const bool is_behind = (kinetic == 0) & (side * (phase - minimum) < 0);
        const bool is_over = side * (phase - top) > 0;
        return is_over ? Real(beyond) : is_behind ? Real(0) : energy;
    }

    static constexpr float beyond = 1e30F; ///< above every goal, and below the infinity that stands for no goal
};

/// Step number `index` of a block, if the trajectory is to take it.
template <class Real>
LOCKSTEP_HOST_DEVICE Motion<Real>
limited_step(const Motion<Real>& now, const Anchor<Real>& anchor, Real index, const Push<Real>& push,
             const Junction<Real>& junction, const Limits<Real>& limits, const Level<Real>& level, Features features) {
    const Motion<Real> next = features.inertia ? inertial_step(now, anchor, push, junction, features)
                                               : overdamped_step(now, anchor, push, junction, features);
    // & in place of && keeps branches out of the loop.
    bool moves = (now.phase > limits.lower) & (now.phase < limits.upper);
    if (!features.marks) {
        return {moves ? next.phase : now.phase, next.velocity, next.force, moves ? next.steps : now.steps};
    }
    moves = moves & (index >= limits.first) & (index < limits.last);
    if (features.levels) {
        const Real energy = level.of(now, anchor, junction.harmonics, features);
        moves = moves & (energy >= limits.low_level) & (energy < limits.high_level);
    }
    return {moves ? next.phase : now.phase, moves ? next.velocity : now.velocity, moves ? next.force : now.force,
            moves ? next.steps : now.steps};
}

} // namespace lockstep::josephson
