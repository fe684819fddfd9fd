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

    void set(int lane, const Gap& gap, const Grain<Real>& own, const Grain<Real>& other, const Springs<Real>& springs,
             const Law<Real>& law) {
        offsets_.set(lane, gap.offset.as<Real>());
        excesses_[lane] = Real(gap.excess);
        own_.set(lane, own.body);
        other_.set(lane, other.body);
        set_springs(lane, springs);
        if (laws_[lane] != &law) { // most scenes have one
            laws_[lane] = &law;
            elasticity_.set(lane, {law.normal_modulus, law.shear_modulus, law.normal_damping, law.shear_damping});
            surface_.set(lane, {law.friction, law.rolling_friction, law.adhesion, law.energy_density});
        }
    }

    /// The values of the laws may have changed.
    void forget_laws() { laws_ = {}; }

    template <bool ResistsRolling>
    void work_out(int count, Real step) {
        for_each_lane(0, count, [this, step](int lane) {
            Four elasticity = elasticity_[lane];
            Four surface = surface_[lane];
            Law<Real> law{elasticity.a, elasticity.b, elasticity.c, elasticity.d,
                          surface.a,    surface.b,    surface.c,    surface.d};
            Touch<Real> touch = touch_of_grains(offsets_[lane], excesses_[lane], own_[lane], other_[lane]);
            Springs<Real> springs = springs_of(lane);
            Push<Real> push = contact(law, touch, springs, step, ResistsRolling);
            set_springs(lane, springs);
            forces_.set(lane, push.force);
            torques_.set(lane, push.torque(touch));
            overlaps_[lane] = touch.overlap;
        });
    }

    void add_to(GrainStep<Real>& sum, int lane, int partner) const {
        sum.add(partner, other_.radii[lane], overlaps_[lane], forces_[lane], torques_[lane], springs_of(lane));
    }

private:
    using Reals = std::array<Real, room>;
    using Vectors = Lanes<Vector3<Real>, Real, room>;

    struct Four {
        Real a, b, c, d;
    };

    struct Bodies {
        Vectors velocities;
        Vectors spins;
        Reals radii;
        Reals inverse_masses;

        LOCKSTEP_HOST_DEVICE Body<Real> operator[](int lane) const {
            return {velocities[lane], spins[lane], radii[lane], inverse_masses[lane]};
        }

        void set(int lane, const Body<Real>& body) {
            velocities.set(lane, body.velocity);
            spins.set(lane, body.spin);
            radii[lane] = body.radius;
            inverse_masses[lane] = body.inverse_mass;
        }
    };

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Springs<Real> springs_of(int lane) const {
        return {sliding_[lane], rolling_[lane], contact_radii_[lane]};
    }

    LOCKSTEP_HOST_DEVICE void set_springs(int lane, const Springs<Real>& springs) {
        sliding_.set(lane, springs.sliding);
        rolling_.set(lane, springs.rolling);
        contact_radii_[lane] = springs.contact_radius;
    }

    alignas(64) Vectors offsets_{};
    Reals excesses_{};
    Bodies own_{};
    Bodies other_{};
    Lanes<Four, Real, room> elasticity_{};
    Lanes<Four, Real, room> surface_{};
    Vectors sliding_{};
    Vectors rolling_{};
    Reals contact_radii_{};
    Vectors forces_{};
    Vectors torques_{};
    Reals overlaps_{};
    std::array<const Law<Real>*, room> laws_{};
};

/// One step of a run of grains, on one thread.
template <class Real>
class Tile {
public:
    static constexpr int size = 64;

    Tile() {
        owns_.reserve(size); // the sums refer to these
    }

    void forget_laws() { batch_.forget_laws(); }

    void step(const Scene& scene, int step, int first, int worker) {
        const GrainArrays& grains = scene.copies[step % 2];
        const int count = std::min(size, scene.near.count - first);
        owns_.clear();
        recalls_.clear();
        sums_.clear();
        for (int index = first; index < first + count; ++index) {
            owns_.push_back(grain_at<Real>(scene, grains, index));
            recalls_.emplace_back(grains, index, scene.near.rows[index]);
            sums_.emplace_back(scene, step, index, scene.near.rows[index], owns_.back());
        }
        for (int own = 0; own < count; ++own) {
            for_each_touching(scene.near, grains.places, scene.near.rows[first + own], owns_[own].place,
                              [&](int other) { queue(scene, own, grain_at<Real>(scene, grains, other)); });
        }
        flush(scene);
        for (int own = 0; own < count; ++own) {
            sums_[own].add_walls(scene.near.rows[first + own], recalls_[own], worker);
            sums_[own].move();
        }
    }

private:
    LOCKSTEP_HOST_DEVICE void queue(const Scene& scene, int index, const Grain<Real>& other) {
        if (const Grain<Real>& own = owns_[index]; can_meet(own, other)) {
            batch_.set(queued_, Gap::between(scene.near.space, own.place, other.place), own, other,
                       recalls_[index].with(other.id), scene.law<Real>(own.material, other.material));
            pairs_[queued_++] = {index, other.id};
            if (queued_ == ContactBatch<Real>::room) {
                flush(scene);
            }
        }
    }

    [[gnu::noinline]] void flush(const Scene& scene) {
        const auto step = Real(scene.stint.step);
        scene.resists_rolling ? batch_.template work_out<true>(queued_, step)
                              : batch_.template work_out<false>(queued_, step);
        for (int lane = 0; lane < queued_; ++lane) {
            batch_.add_to(sums_[pairs_[lane].first], lane, pairs_[lane].second);
        }
        queued_ = 0;
    }

    ContactBatch<Real> batch_;
    std::array<std::pair<int, int>, ContactBatch<Real>::room> pairs_; ///< a grain of the tile, and its partner's id
    int queued_ = 0;
    std::vector<Grain<Real>> owns_;
    std::vector<Recall<Real>> recalls_;
    std::vector<GrainStep<Real>> sums_;
};

} // namespace lockstep::granular
