#pragma once

#include "physics/beams/method/machine.hpp"

namespace lockstep::beams {

/// The betatron rotation, as three shears. They keep the area whatever their rounding, so that single precision does
/// not blow an undamped beam up.
template <class Real>
class Rotation {
public:
    LOCKSTEP_HOST_DEVICE explicit Rotation(Real turns) {
        const auto angle = maths::portable::phasor(turns);
        sign_ = angle.cos < 0 ? -1 : 1; // half a turn is split off, where the tangent would be large
        sine_ = sign_ * angle.sin;
        tangent_ = sine_ * maths::fast::reciprocal(1 + maths::abs(angle.cos));
    }

    LOCKSTEP_HOST_DEVICE void turn(Real& position, Real& momentum) const {
        const Real sheared = maths::fma(tangent_, momentum, position);
        const Real turned = maths::fma(-sine_, sheared, momentum);
        position = sign_ * maths::fma(tangent_, turned, sheared);
        momentum = sign_ * turned;
    }

private:
    Real sign_;
    Real sine_;
    Real tangent_;
};

} // namespace lockstep::beams
