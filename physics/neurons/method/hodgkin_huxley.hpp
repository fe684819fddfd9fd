#pragma once

#include "physics/neurons/method/integrate_and_fire.hpp"

namespace lockstep::neurons {

namespace hodgkin_huxley {
enum : int { g_l = cell::own, e_l, g_na, e_na, g_k, e_k, v_spike, v_t, substep_over_c_m };
} // namespace hodgkin_huxley

/// The rates at which a gate opens and closes, in 1/ms.
template <class Real>
struct Gate {
    Real alpha;
    Real beta;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real steady_state() const { return alpha / (alpha + beta); }

    /// Exact at a fixed voltage.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real after(Real milliseconds, Real open) const {
        const Real rate = alpha + beta;
        return maths::fma(maths::fma(-rate, open, alpha) * milliseconds, maths::portable::exprel(-rate * milliseconds),
                          open);
    }
};

template <class Real>
struct Gates {
    Gate<Real> m;
    Gate<Real> h;
    Gate<Real> n;
};

/// Hodgkin and Huxley (1952), with rest at -65 mV. `v` is in mV.
template <class Real>
LOCKSTEP_HOST_DEVICE Gates<Real> squid_gates(Real v) {
    using maths::portable::exp;
    using maths::portable::exprel;
    return {{1 / exprel((v + 40) * Real(-0.1)), 4 * exp((v + 65) * Real(-1.0 / 18))},
            {Real(0.07) * exp((v + 65) * Real(-0.05)), 1 / (1 + exp((v + 35) * Real(-0.1)))},
            {Real(0.1) / exprel((v + 55) * Real(-0.1)), Real(0.125) * exp((v + 65) * Real(-1.0 / 80))}};
}

/// Traub and Miles (1991), as in Brette et al. (2007). `u` is v - v_t, in mV.
template <class Real>
LOCKSTEP_HOST_DEVICE Gates<Real> traub_gates(Real u) {
    using maths::portable::exp;
    using maths::portable::exprel;
    return {{Real(1.28) / exprel((13 - u) * Real(0.25)), Real(1.4) / exprel((u - 40) * Real(0.2))},
            {Real(0.128) * exp((17 - u) * Real(1.0 / 18)), 4 / (1 + exp((40 - u) * Real(0.2)))},
            {Real(0.16) / exprel((15 - u) * Real(0.2)), Real(0.5) * exp((10 - u) * Real(0.025))}};
}

template <class Real>
LOCKSTEP_HOST_DEVICE Gates<Real> gates_at(bool is_traub, Real volts, Real v_t) {
    return is_traub ? traub_gates(1000 * (volts - v_t)) : squid_gates(1000 * volts);
}

/// Each substep moves the gates exactly at a fixed voltage, and then the voltage exactly at the new gates.
template <bool IsTraub, class Block>
LOCKSTEP_HOST_DEVICE void advance_hodgkin_huxley(const Block& block, const Drive<Block>& drive, Firing<Block>& fired) {
    using Real = typename Block::Real;
    const Real* g_l = block[hodgkin_huxley::g_l];
    const Real* e_l = block[hodgkin_huxley::e_l];
    const Real* g_na = block[hodgkin_huxley::g_na];
    const Real* e_na = block[hodgkin_huxley::e_na];
    const Real* g_k = block[hodgkin_huxley::g_k];
    const Real* e_k = block[hodgkin_huxley::e_k];
    const Real* v_t = block[hodgkin_huxley::v_t];
    const Real* v_spike = block[hodgkin_huxley::v_spike];
    const Real* gain = block[hodgkin_huxley::substep_over_c_m];
    const auto milliseconds = Real(1e3 * block.network.step / block.population.substeps);
    Real* voltage = block.state(0);
    Real* m = block.state(1);
    Real* h = block.state(2);
    Real* n = block.state(3);
    typename Drive<Block>::Row moving;
    block.each([&](int lane) { moving[lane] = voltage[lane]; });
    for (int substep = 0; substep < block.population.substeps; ++substep) {
        block.each([&](int lane) {
            const Real v = moving[lane];
            const Gates<Real> gates = gates_at(IsTraub, v, v_t[lane]);
            const Real new_m = gates.m.after(milliseconds, m[lane]);
            const Real new_h = gates.h.after(milliseconds, h[lane]);
            const Real new_n = gates.n.after(milliseconds, n[lane]);
            const Real sodium = g_na[lane] * flushed(new_m * new_m * new_m * new_h);
            const Real potassium = g_k[lane] * maths::square(new_n * new_n);
            const Real conductance = g_l[lane] + sodium + potassium + drive.conductance[lane];
            const Real current = g_l[lane] * (e_l[lane] - v) + sodium * (e_na[lane] - v) + potassium * (e_k[lane] - v) +
                                 drive.current_at(lane, v);
            moving[lane] = maths::fma(gain[lane] * current, maths::portable::exprel(-conductance * gain[lane]), v);
            m[lane] = new_m;
            h[lane] = new_h;
            n[lane] = new_n;
        });
    }
    block.each([&](int lane) {
        const Real v = moving[lane] + drive.jump[lane];
        fired[lane] = outcome((voltage[lane] < v_spike[lane]) & (v >= v_spike[lane]), v);
        voltage[lane] = v;
    });
}

} // namespace lockstep::neurons
