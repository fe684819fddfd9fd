#pragma once

#include "physics/neurons/method/block.hpp"

/// The neurons that are reset when they reach a threshold.
namespace lockstep::neurons {

/// The parameters that every neuron starts with. Those of its model follow.
namespace cell {
enum : int { i_e, refractory_steps, own };
} // namespace cell

namespace lif {
/// `gain` is h / c_m, and with no conductance receptor also has the factor exprel(-h g_l / c_m).
enum : int { g_l = cell::own, e_l, v_th, v_reset, gain };
} // namespace lif

namespace adex {
enum : int { g_l = cell::own, e_l, v_t, delta_t, v_peak, v_reset, a, b, step_over_c_m, step_over_tau_w };
} // namespace adex

/// In mV, ms and pA, as is its state.
namespace izhikevich {
enum : int { a = cell::own, b, c, d };
inline constexpr double peak = 30;
inline constexpr double per_volt = 1e3;
} // namespace izhikevich

template <class Real>
LOCKSTEP_HOST_DEVICE std::int32_t steps_left(std::int32_t left, bool fires, Real refractory_steps) {
    return fires ? std::int32_t(refractory_steps) : maths::max(left - 1, 0);
}

template <class Real>
LOCKSTEP_HOST_DEVICE std::int32_t outcome(bool fires, Real state) {
    return !maths::is_finite(state) ? diverged : fires ? 1 : 0;
}

/// Exact for a current and a conductance that are constant over the step.
template <bool HasConductance, class Block>
LOCKSTEP_HOST_DEVICE void advance_lif(const Block& block, const Drive<Block>& drive, Firing<Block>& fired) {
    using Real = typename Block::Real;
    Real* voltage = block.state(0);
    std::int32_t* refractory = block.population.refractory + block.first;
    const Real* g_l = block[lif::g_l];
    const Real* e_l = block[lif::e_l];
    const Real* v_th = block[lif::v_th];
    const Real* v_reset = block[lif::v_reset];
    const Real* gain = block[lif::gain];
    const Real* refractory_steps = block[cell::refractory_steps];
    block.each([&](int lane) {
        const Real v = voltage[lane];
        const std::int32_t left = refractory[lane];
        Real current = maths::fma(g_l[lane], e_l[lane] - v, drive.current_at(lane, v));
        if constexpr (HasConductance) {
            current *= maths::portable::exprel(-(g_l[lane] + drive.conductance[lane]) * gain[lane]);
        }
        const Real free = flushed(v + maths::fma(gain[lane], current, drive.jump[lane]));
        const Real reset = v_reset[lane];
        const bool fires = (left == 0) & (free >= v_th[lane]);
        voltage[lane] = fires ? reset : left == 0 ? free : v;
        refractory[lane] = steps_left(left, fires, refractory_steps[lane]);
        fired[lane] = outcome(fires, free);
    });
}

/// The voltage, and the variable that follows it.
template <class Real>
struct Phase {
    Real v;
    Real w;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Phase plus(Real share, Phase change) const {
        return {maths::fma(share, change.v, v), maths::fma(share, change.w, w)};
    }
};

/// One classical Runge-Kutta step. `change` gives the rates times the step.
template <class Real, class Change>
LOCKSTEP_HOST_DEVICE Phase<Real> runge_kutta(Phase<Real> start, const Change& change) {
    const Phase<Real> first = change(start);
    const Phase<Real> second = change(start.plus(Real(0.5), first));
    const Phase<Real> third = change(start.plus(Real(0.5), second));
    const Phase<Real> fourth = change(start.plus(1, third));
    return start.plus(Real(1.0 / 6), first.plus(2, second).plus(2, third).plus(1, fourth));
}

/// Brette and Gerstner (2005). The voltage and the exponent are held, since the upswing would overflow.
template <class Block>
LOCKSTEP_HOST_DEVICE void advance_adex(const Block& block, const Drive<Block>& drive, Firing<Block>& fired) {
    using Real = typename Block::Real;
    constexpr Real largest_exponent = 30;
    Real* voltage = block.state(0);
    Real* adaptation = block.state(1);
    std::int32_t* refractory = block.population.refractory + block.first;
    const Real* g_l = block[adex::g_l];
    const Real* e_l = block[adex::e_l];
    const Real* v_t = block[adex::v_t];
    const Real* delta_t = block[adex::delta_t];
    const Real* v_peak = block[adex::v_peak];
    const Real* v_reset = block[adex::v_reset];
    const Real* a = block[adex::a];
    const Real* b = block[adex::b];
    const Real* step_over_c_m = block[adex::step_over_c_m];
    const Real* step_over_tau_w = block[adex::step_over_tau_w];
    const Real* refractory_steps = block[cell::refractory_steps];
    block.each([&](int lane) {
        const std::int32_t left = refractory[lane];
        const Real freedom = left == 0 ? 1 : 0;
        const Real sharpness = 1 / delta_t[lane];
        const Phase<Real> next = runge_kutta(Phase<Real>{voltage[lane], adaptation[lane]}, [&](Phase<Real> now) {
            const Real v = maths::min(now.v, v_peak[lane]);
            const Real upswing = maths::portable::exp(maths::min((v - v_t[lane]) * sharpness, largest_exponent));
            const Real current =
                g_l[lane] * (e_l[lane] - v + delta_t[lane] * upswing) - now.w + drive.current_at(lane, v);
            return Phase<Real>{freedom * step_over_c_m[lane] * current,
                               step_over_tau_w[lane] * (a[lane] * (v - e_l[lane]) - now.w)};
        });
        const Real v = maths::fma(freedom, drive.jump[lane], next.v);
        const Real reset = v_reset[lane];
        const Real raised = next.w + b[lane];
        const bool fires = (left == 0) & (v >= v_peak[lane]);
        voltage[lane] = fires ? reset : v;
        adaptation[lane] = flushed(fires ? raised : next.w);
        refractory[lane] = steps_left(left, fires, refractory_steps[lane]);
        fired[lane] = outcome(fires, v + next.w);
    });
}

/// Izhikevich (2003).
template <bool ByRungeKutta, class Block>
LOCKSTEP_HOST_DEVICE void advance_izhikevich(const Block& block, const Drive<Block>& drive, Firing<Block>& fired) {
    using Real = typename Block::Real;
    constexpr auto peak = Real(izhikevich::peak);
    constexpr auto per_volt = Real(izhikevich::per_volt);
    constexpr auto per_ampere = Real(1e12);
    const auto step = Real(block.network.step * 1e3);
    Real* voltage = block.state(0);
    Real* recovery = block.state(1);
    const Real* a = block[izhikevich::a];
    const Real* b = block[izhikevich::b];
    const Real* c = block[izhikevich::c];
    const Real* d = block[izhikevich::d];
    block.each([&](int lane) {
        const auto change = [&](Phase<Real> now) {
            const Real v = maths::min(now.v, peak);
            const Real current = per_ampere * drive.current_at(lane, v * (1 / per_volt));
            return Phase<Real>{step * ((Real(0.04) * v + 5) * v + 140 - now.w + current),
                               step * (a[lane] * (b[lane] * v - now.w))};
        };
        const Phase<Real> start{voltage[lane], recovery[lane]};
        const Phase<Real> next = ByRungeKutta ? runge_kutta(start, change) : start.plus(1, change(start));
        const Real v = maths::fma(per_volt, drive.jump[lane], next.v);
        const Real reset = c[lane];
        const Real raised = next.w + d[lane];
        voltage[lane] = v >= peak ? reset : v;
        recovery[lane] = v >= peak ? raised : next.w;
        fired[lane] = outcome(v >= peak, v + next.w);
    });
}

} // namespace lockstep::neurons
