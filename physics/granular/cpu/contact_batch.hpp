#pragma once

#include "engine/compute/cpu.hpp"
#include "engine/compute/lanes.hpp"
#include "physics/granular/method/step.hpp"

namespace lockstep::granular {

/// Contacts of grains, stored member by member so that the lanes of a vector work them out together.
template <class Real>
class ContactBatch {
public:
    static constexpr int room = 64;

    LOCKSTEP_HOST_DEVICE void set(int lane, const Gap& gap, const Body<Real>& own, const Motion<Real>& other,
                                  Real other_radius, Real other_lightness, const Springs<Real>& springs) {
        offsets_.set(lane, gap.offset.as<Real>());
        velocities_.set(lane, own.velocity - other.velocity);
        own_spins_.set(lane, own.spin);
        other_spins_.set(lane, other.spin);
        sizes_.set(lane, {own.radius, own.inverse_mass, other_radius, other_lightness});
        excesses_[lane] = Real(gap.excess);
        set_springs(lane, springs);
    }

    LOCKSTEP_HOST_DEVICE void set_law(int lane, const Law<Real>& law) {
        if (laws_[lane] != &law) { // most scenes have one
            laws_[lane] = &law;
            elasticity_.set(lane, {law.normal_modulus, law.shear_modulus, law.normal_damping, law.shear_damping});
            surface_.set(lane, {law.friction, law.rolling_friction, law.adhesion, law.energy_density});
        }
    }

    /// The values of the laws may have changed.
    void forget_laws() { laws_ = {}; }

    template <bool ResistsRolling>
    [[gnu::noinline]] void work_out(int count, Real step) {
        constexpr int lanes = 8; // spare ones are worked out too, which is faster than a loop for the last few
        for_each_lane(0, maths::parts_to_cover(count, lanes) * lanes, [this, step](int lane) {
            auto [normal_modulus, shear_modulus, normal_damping, shear_damping] = elasticity_[lane];
            auto [friction, rolling_friction, adhesion, energy_density] = surface_[lane];
            auto [radius, inverse_mass, other_radius, other_lightness] = sizes_[lane];
            Law<Real> law{normal_modulus, shear_modulus,    normal_damping, shear_damping,
                          friction,       rolling_friction, adhesion,       energy_density};
            Body<Real> own{velocities_[lane], own_spins_[lane], radius, inverse_mass};
            Body<Real> other{{}, other_spins_[lane], other_radius, inverse_mass_of(other_lightness, other_radius)};
            Touch<Real> touch = touch_of_grains(offsets_[lane], excesses_[lane], own, other);
            Springs<Real> springs = springs_of(lane);
            Push<Real> push = contact(law, touch, springs, step, ResistsRolling);
            set_springs(lane, springs);
            forces_.set(lane, push.force);
            torques_.set(lane, push.torque(touch));
            overlaps_[lane] = touch.overlap;
            smaller_radii_[lane] = maths::min(radius, other_radius);
        });
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE ContactSum<Real> sum_of(int lane) const {
        return {forces_[lane], torques_[lane], overlaps_[lane], 1};
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Springs<Real> springs_of(int lane) const {
        return {sliding_[lane], rolling_[lane], contact_radii_[lane]};
    }

    [[nodiscard]] Real smaller_radius(int lane) const { return smaller_radii_[lane]; }

private:
    struct Four {
        Real first;
        Real second;
        Real third;
        Real fourth;
    };

    using Reals = std::array<Real, room>;
    using Vectors = Lanes<Vector3<Real>, Real, room>;
    using Fours = Lanes<Four, Real, room>;

    LOCKSTEP_HOST_DEVICE void set_springs(int lane, const Springs<Real>& springs) {
        sliding_.set(lane, springs.sliding);
        rolling_.set(lane, springs.rolling);
        contact_radii_[lane] = springs.contact_radius;
    }

    alignas(64) Vectors offsets_{};
    Vectors velocities_{}; ///< less the other grain's
    Vectors own_spins_{};
    Vectors other_spins_{};
    Fours sizes_{};
    Reals excesses_{};
    Fours elasticity_{};
    Fours surface_{};
    Vectors sliding_{};
    Vectors rolling_{};
    Reals contact_radii_{};
    Vectors forces_{};
    Vectors torques_{};
    Reals overlaps_{};
    Reals smaller_radii_{};
    std::array<const Law<Real>*, room> laws_{};
};

} // namespace lockstep::granular
