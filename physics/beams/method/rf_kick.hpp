#pragma once

#include "physics/beams/method/machine.hpp"

namespace lockstep::beams {

/// A cavity's phasor over E'.
template <class Real>
struct RfKick {
    Real turns_per_second;
    Real re;
    Real im;

    LOCKSTEP_HOST_DEVICE static RfKick of(const Machine& machine, const Cavity& cavity) {
        return {Real(cavity.harmonic / machine.optics.bucket), Real(cavity.generator.re * machine.per_volt),
                Real(cavity.generator.im * machine.per_volt)};
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real at(Real tau) const {
        const auto phase = maths::portable::phasor(turns_per_second * tau);
        return maths::fma(re, phase.cos, -im * phase.sin);
    }
};

} // namespace lockstep::beams
