#pragma once

#include "physics/beams/method/betatron.hpp"
#include "physics/beams/method/deposit.hpp"
#include "physics/beams/method/excitation.hpp"
#include "physics/beams/method/rf_kick.hpp"

/// One turn of one particle.
namespace lockstep::beams {

template <class Real>
struct Particle {
    Real x;
    Real px;
    Real y;
    Real py;
    Real tau;
    Real delta;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool is_live() const { return tau != Real(lost); }
};

/// The costly parts of a turn that a ring may lack. To do one that it lacks changes nothing.
namespace effect {
enum : int { dipole_wakes = 1, quadrupole_wakes = 2, radiation = 4, tune_spread = 8, all = 15 };
} // namespace effect

LOCKSTEP_HOST_DEVICE int effects_of(const Machine& machine) {
    const auto any = [](const auto& values) {
        bool found = false;
        for (const double value : values) {
            found |= value != 0;
        }
        return found;
    };
    const auto acts = [&](int part_x) { return machine.acts[part_x] || machine.acts[part_x + 1]; };
    return (acts(component::dipole_x) ? effect::dipole_wakes : 0) |
           (acts(component::quadrupole_x) ? effect::quadrupole_wakes : 0) |
           (any(machine.optics.damping) ? effect::radiation : 0) |
           (any(machine.optics.chromaticity) || any(machine.optics.detuning) ? effect::tune_spread : 0);
}

/// All that is the same for the particles of one bunch in one turn.
template <class Real>
class BunchPass {
public:
    LOCKSTEP_HOST_DEVICE BunchPass(const Machine& machine, int bunch)
        : optics_(machine.optics_in<Real>()), forces_(machine.force<Real>(bunch, 0)), row_(machine.row),
          last_node_(Real(machine.nodes - 1)), bucket_(machine.bucket_numbers[bunch]), turn_(machine.clock->done + 1),
          bare_x_(optics_.tune[0]), bare_y_(optics_.tune[1]) {
        const BunchPlan& plan = machine.plans[bunch];
        const auto& origin = plan.origin;
        kick_centre_ = Real(plan.kick_centre);
        deposit_centre_ = Real(plan.deposit_centre);
        origin_ = {Real(origin[0]), Real(origin[1]), Real(origin[2]),
                   Real(origin[3]), Real(origin[4]), Real(origin[5])};
        feedback_ = {Real(plan.feedback[0]), Real(plan.feedback[1]),
                     Real(plan.feedback[2] - machine.optics.energy_loss)};
        scale_ = {Real(plan.scale[0]), Real(plan.scale[1]), Real(plan.scale[2])};
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE GridPlace<Real> kick_place(Real tau) const {
        return {tau - kick_centre_, optics_.nodes_per_second, last_node_};
    }

    /// One component, at the nodes.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE const Real* forces(int part) const { return forces_ + part * row_; }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE PhiloxWords counter_of(std::uint32_t number) const {
        return {number, bucket_, std::uint32_t(turn_), std::uint32_t(turn_ >> 32)};
    }

    /// `rf` is the sum of the cavities' kicks on the particle, and `force(component)` is read at its `kick_place`.
    /// `draw()` gives the random words for its counter. A particle that is lost stays as it was then.
    template <int Effects, class Force, class Draw>
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Particle<Real> after_turn(const Particle<Real>& before, Real rf,
                                                                 const Force& force, const Draw& draw) const {
        Particle<Real> moved = before;
        kick<Effects>(moved, rf, force);
        if constexpr ((Effects & effect::radiation) != 0) {
            radiate(moved, draw());
        }
        if constexpr ((Effects & effect::tune_spread) != 0) {
            advance_own_phases(moved);
        } else {
            bare_x_.turn(moved.x, moved.px);
            bare_y_.turn(moved.y, moved.py);
        }
        moved.tau = maths::fma(optics_.slip, moved.delta, moved.tau);
        const bool was_live = before.is_live();
        return {was_live ? moved.x : before.x,
                was_live ? moved.px : before.px,
                was_live ? moved.y : before.y,
                was_live ? moved.py : before.py,
                (was_live & !is_beyond_limits(moved)) ? moved.tau : Real(lost),
                was_live ? moved.delta : before.delta};
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE GridPlace<Real> deposit_place(Real tau) const {
        return {tau - deposit_centre_, optics_.nodes_per_second, last_node_};
    }

    /// What a particle gives its node and the next, of one kind of deposit. The two add up to the same for any
    /// place.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE std::array<Fixed<Real>, 2> shares(const Particle<Real>& particle, int kind,
                                                                         Real beyond) const {
        const Real carried = kind == 0 ? 1 : kind == 1 ? particle.x : particle.y;
        const Real whole = scale_[kind] * (particle.is_live() ? carried : 0);
        const Fixed<Real> next = to_fixed(whole * beyond);
        return {to_fixed(whole) - next, next};
    }

    /// `sum(moment)` is where each is kept.
    template <class Sum>
    LOCKSTEP_HOST_DEVICE void add_moments(const Particle<Real>& particle, bool is_outside, const Sum& sum) const {
        const bool is_live = particle.is_live();
        const auto add = [&](int index, Real value, Real origin) {
            const Real offset = is_live ? value - origin : 0;
            sum(moment::sums + index) += offset;
            sum(moment::squares + index) = maths::fma(offset, offset, sum(moment::squares + index));
            return offset;
        };
        const auto add_plane = [&](int plane, Real position, Real momentum, Real position_origin,
                                   Real momentum_origin) {
            sum(moment::products + plane) +=
                add(2 * plane, position, position_origin) * add(2 * plane + 1, momentum, momentum_origin);
            const Real squared = is_live ? maths::fma(position, position, momentum * momentum) : 0;
            sum(moment::greatest + plane) = maths::max(squared, sum(moment::greatest + plane));
        };
        sum(moment::live) += is_live ? 1 : 0;
        sum(moment::outside) += (is_live & is_outside) ? 1 : 0;
        add_plane(0, particle.x, particle.px, origin_.x, origin_.px);
        add_plane(1, particle.y, particle.py, origin_.y, origin_.py);
        add(axis::tau, particle.tau, origin_.tau);
        add(axis::delta, particle.delta, origin_.delta);
    }

private:
    template <int Effects, class Force>
    LOCKSTEP_HOST_DEVICE void kick(Particle<Real>& particle, Real rf, const Force& force) const {
        particle.delta += rf + feedback_[z_plane] + force(component::longitudinal);
        particle.px += feedback_[0];
        particle.py += feedback_[1];
        if constexpr ((Effects & effect::quadrupole_wakes) != 0) {
            particle.px += maths::fma(force(component::quadrupole_x), particle.x, force(component::dipole_x));
            particle.py += maths::fma(force(component::quadrupole_y), particle.y, force(component::dipole_y));
        } else if constexpr ((Effects & effect::dipole_wakes) != 0) {
            particle.px += force(component::dipole_x);
            particle.py += force(component::dipole_y);
        }
    }

    LOCKSTEP_HOST_DEVICE void radiate(Particle<Real>& particle, const PhiloxWords& words) const {
        const auto change = [&](int plane, Real momentum) {
            return maths::fma(optics_.noise[plane], triangular<Real>(words[plane]), -optics_.damping[plane] * momentum);
        };
        particle.px += change(0, particle.px);
        particle.py += change(1, particle.py);
        particle.delta += change(z_plane, particle.delta);
    }

    LOCKSTEP_HOST_DEVICE void advance_own_phases(Particle<Real>& particle) const {
        const Real action_x = maths::fma(particle.x, particle.x, particle.px * particle.px) / 2;
        const Real action_y = maths::fma(particle.y, particle.y, particle.py * particle.py) / 2;
        const auto tune = [&](int plane) {
            const Real shift = maths::fma(optics_.detuning[plane], action_x, optics_.detuning[plane + 1] * action_y);
            return optics_.tune[plane] + maths::fma(optics_.chromaticity[plane], particle.delta, shift);
        };
        Rotation(tune(0)).turn(particle.x, particle.px);
        Rotation(tune(1)).turn(particle.y, particle.py);
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool is_beyond_limits(const Particle<Real>& particle) const {
        const Real across = optics_.aperture[0] * particle.x * particle.x;
        const Real up = optics_.aperture[1] * particle.y * particle.y;
        const Real reach = maths::fma(optics_.roundness, maths::min(across, up), maths::max(across, up));
        return (reach > 1) | (maths::abs(particle.tau) > optics_.bucket);
    }

    const Optics<Real>& optics_;
    const Real* forces_;
    int row_;
    Real last_node_;
    std::uint32_t bucket_;
    std::int64_t turn_;
    Rotation<Real> bare_x_; ///< by the tune of the ring itself
    Rotation<Real> bare_y_;
    Real kick_centre_;
    Real deposit_centre_;
    Particle<Real> origin_;
    std::array<Real, planes> feedback_;
    std::array<Real, deposits> scale_;
};

/// The particles of one bunch.
template <class Real>
struct BunchArrays {
    Real* first;
    std::int64_t step; ///< from one coordinate to the next

    LOCKSTEP_HOST_DEVICE BunchArrays(const Machine& machine, int bunch)
        : first(machine.coordinate<Real>(0, bunch)), step(machine.own_bunches * machine.stride) {}

    LOCKSTEP_HOST_DEVICE Particle<Real> operator[](std::int64_t index) const {
        const Real* at = first + index;
        return {at[0], at[step], at[2 * step], at[3 * step], at[4 * step], at[5 * step]};
    }

    LOCKSTEP_HOST_DEVICE void set(std::int64_t index, const Particle<Real>& particle) const {
        Real* at = first + index;
        at[0] = particle.x;
        at[step] = particle.px;
        at[2 * step] = particle.y;
        at[3 * step] = particle.py;
        at[4 * step] = particle.tau;
        at[5 * step] = particle.delta;
    }
};

template <class Real>
LOCKSTEP_HOST_DEVICE Real joined_moment(int index, Real a, Real b) {
    return index >= moment::greatest ? maths::max(a, b) : a + b;
}

/// The first thing of a turn, done by one thread.
LOCKSTEP_HOST_DEVICE void begin_turn(const Machine& machine) {
    Clock& clock = *machine.clock;
    const std::int64_t turn = clock.done + 1;
    clock.turn = turn;
    clock.sample_slot = turn % machine.sample_every == 0 ? turn / machine.sample_every - clock.first_sample : -1;
    clock.pickup_slot = int(turn % machine.history);
    clock.is_active = !clock.is_idle;
}

} // namespace lockstep::beams
