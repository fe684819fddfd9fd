#pragma once

#include "physics/granular/method/energy.hpp"
#include "physics/granular/method/forces.hpp"

/// Jobs that look at copy 0 of the grains, and change nothing of the run.
namespace lockstep::granular {

/// Calls `with_grain(other, meeting)`, and then `with_wall(wall, place, meeting)`, as the next step will find them.
template <class Real, class WithGrain, class WithWall>
LOCKSTEP_HOST_DEVICE void for_each_meeting(const Scene& scene, int index, const Grain<Real>& own,
                                           const WithGrain& with_grain, const WithWall& with_wall) {
    const Row row = scene.near.rows[index];
    HistoryReader<Real> history_reader(scene.copies[0], index, row);
    for_each_touching(scene.near, scene.copies[0].places, row, own.place, [&](int neighbour) {
        if (const Grain<Real> other = grain_at<Real>(scene, scene.copies[0], neighbour); can_meet(own, other)) {
            with_grain(other, meet(scene, own, other, history_reader.with(other.id)));
        }
    });
    meet_walls(scene, row, own, history_reader, with_wall);
}

/// Of one grain.
struct Touching {
    int grains = 0;
    float overlap = 0; ///< the largest, with grains and walls
    float depth = 0;   ///< the same over the smaller radius
};

/// Over the grains.
struct NoteTouches {
    Scene scene;
    int* index_of_id = nullptr; ///< out of date for a grain that is gone
    Touching* touching = nullptr;

    template <class Real>
    LOCKSTEP_HOST_DEVICE void operator()(Real /*precision*/, int index) const {
        const GrainArrays& grains = scene.copies[0];
        const Grain<Real> own = grain_at<Real>(scene, grains, index);
        const Row row = scene.near.rows[index];
        Touching found;
        const auto note = [&](double overlap, double radius) {
            found.overlap = maths::max(found.overlap, float(overlap));
            found.depth = maths::max(found.depth, float(overlap / radius));
        };
        for_each_touching(scene.near, grains.places, row, own.place, [&](int neighbour) {
            if (own.body.inverse_mass > 0 || can_meet(own, grain_at<Real>(scene, grains, neighbour))) {
                const Place other = grains.places[neighbour];
                const double distance = norm(Gap::between(scene.near.space, own.place, other).offset);
                note(own.place.radius + other.radius - distance, maths::min(own.place.radius, other.radius));
                ++found.grains;
            }
        });
        for_each_wall_touch(scene.near, row, own.place, 0, [&](int wall, const WallTouch& touch) {
            if (can_meet(own, scene.near.walls[wall])) {
                note(own.place.radius - touch.distance, own.place.radius);
            }
        });
        index_of_id[own.id] = index;
        touching[index] = found;
    }
};

/// Over the grains. Two that touch have half of their contact each.
struct NoteEnergies {
    Scene scene;
    ContactEnergy* energies = nullptr;

    template <class Real>
    LOCKSTEP_HOST_DEVICE void operator()(Real /*precision*/, int index) const {
        const Grain<Real> own = grain_at<Real>(scene, scene.copies[0], index);
        ContactEnergy sum;
        const auto add = [&](const Meeting<Real>& meeting, double share) {
            sum.add(energy_of(*meeting.law, meeting.touch, meeting.before, scene.step_batch.step), share);
        };
        for_each_meeting(
            scene, index, own, [&](const Grain<Real>& /*other*/, const Meeting<Real>& meeting) { add(meeting, 0.5); },
            [&](int /*wall*/, const WallTouch& place, const Meeting<Real>& meeting) { add(meeting, place.share); });
        energies[index] = sum;
    }
};

/// Sums over some grains.
struct Totals {
    double count = 0;
    double volume = 0;
    double mass = 0;
    Point moment; ///< of the mass, about the origin
    Point momentum;
    Point spin; ///< times the mass
    Point angular_momentum;
    double kinetic_energy = 0;
    double touching = 0;
    double overlap = 0; ///< the largest
    double depth = 0;
    ContactEnergy contacts{};

    static LOCKSTEP_HOST_DEVICE Totals of(const Place& place, double mass, const Point& velocity, const Point& spin,
                                          const Touching& touching) {
        const double inertia = 0.4 * mass * place.radius * place.radius;
        return {1,
                ball_volume(place.radius),
                mass,
                mass * place.centre,
                mass * velocity,
                mass * spin,
                cross(place.centre, mass * velocity) + inertia * spin,
                (mass * dot(velocity, velocity) + inertia * dot(spin, spin)) / 2,
                double(touching.grains),
                touching.overlap,
                touching.depth};
    }

    LOCKSTEP_HOST_DEVICE void add(const Totals& more) {
        count += more.count;
        volume += more.volume;
        mass += more.mass;
        moment = moment + more.moment;
        momentum = momentum + more.momentum;
        spin = spin + more.spin;
        angular_momentum = angular_momentum + more.angular_momentum;
        kinetic_energy += more.kinetic_energy;
        touching += more.touching;
        overlap = maths::max(overlap, more.overlap);
        depth = maths::max(depth, more.depth);
        contacts.add(more.contacts, 1);
    }
};

/// Grains of one group whose ids follow each other.
struct IdRange {
    int first = 0;
    int end = 0;
    int group = 0;
};

/// Sums in the order of the ids, which no sort changes. It runs over the ranges, first for all grains and then for
/// those in each probe.
struct SumGrains : NoteTouches {
    const IdRange* ranges = nullptr;
    int range_count = 0;
    const Region* probes = nullptr;
    Totals* totals = nullptr;
    const ContactEnergy* energies = nullptr; ///< or none

    template <class Real>
    LOCKSTEP_HOST_DEVICE void operator()(Real /*precision*/, int task) const {
        const IdRange range = ranges[task % range_count];
        const int probe = task / range_count - 1;
        const double density = 1 / (ball_volume(1) * scene.kinds[range.group].lightness);
        Totals sum;
        for (int id = range.first; id < range.end && scene.near.count > 0; ++id) {
            const int index = maths::min(index_of_id[id], scene.near.count - 1);
            const Place place = scene.copies[0].places[index];
            const Motion<Real> motion = scene.copies[0].motions<Real>()[index];
            if (motion.id == id && !place.is_gone() &&
                (probe < 0 || probes[probe].holds(scene.near.space, place.centre))) {
                sum.add(Totals::of(place, density * ball_volume(place.radius), motion.velocity.template as<double>(),
                                   motion.spin.template as<double>(), touching[index]));
                sum.contacts.add(energies != nullptr ? energies[index] : ContactEnergy(), 1);
            }
        }
        totals[task] = sum;
    }
};

struct GrainForce {
    Point force;
    int coordination = 0;
};

using Tensor = std::array<float, 9>;

struct GrainContact {
    int id = 0;
    int partner = 0; ///< the higher id
    Vector3<float> branch;
    float normal_force = 0;
};

struct WallContact {
    int id = 0;
    int number = 0; ///< among the grain's contacts with walls
    int wall = 0;
    int triangle = 0;
    Point arm;
    WallLoad load;
    double normal_force = 0;
};

/// A list that many threads add to. It counts those for which it has no room.
template <class T>
struct Appender {
    T* items = nullptr;
    std::int64_t room = 0;
    std::int64_t* count = nullptr; ///< none if the list is not wanted

    LOCKSTEP_HOST_DEVICE void add(const T& item) const {
        if (const std::int64_t place = count != nullptr ? fetch_add(*count, 1) : room; place < room) {
            items[place] = item;
        }
    }
};

/// The forces that the next step will find. It runs over the grains.
struct NoteForces {
    Scene scene;
    GrainForce* forces = nullptr;
    Tensor* stresses = nullptr; ///< or none
    Appender<GrainContact> grain_contacts;
    Appender<WallContact> wall_contacts;

    template <class Real>
    LOCKSTEP_HOST_DEVICE void operator()(Real /*precision*/, int index) const {
        const Grain<Real> own = grain_at<Real>(scene, scene.copies[0], index);
        GrainForce sum;
        Tensor stress{};
        const auto add = [&](const Meeting<Real>& meeting) {
            sum.force = sum.force + meeting.push.force.template as<double>();
            const auto per_volume = Real(-meeting.touch.arm / ball_volume(own.place.radius));
            LOCKSTEP_UNROLL
            for (int part = 0; part < 9; ++part) {
                stress[part] += float(per_volume * meeting.touch.normal[part / 3] * meeting.push.force[part % 3]);
            }
            return dot(meeting.push.force, meeting.touch.normal);
        };
        const auto with_grain = [&](const Grain<Real>& other, const Meeting<Real>& met) {
            const auto normal_force = float(add(met));
            ++sum.coordination;
            if (own.id < other.id) {
                const Point branch = -Gap::between(scene.near.space, own.place, other.place).offset;
                grain_contacts.add(GrainContact{own.id, other.id, branch.as<float>(), normal_force});
            }
        };
        int number = 0;
        for_each_meeting(scene, index, own, with_grain,
                         [&](int wall, const WallTouch& place, const Meeting<Real>& met) {
                             wall_contacts.add(WallContact{own.id, number++, wall, place.triangle, place.arm,
                                                           load_on_wall(place, met.push), add(met)});
                         });
        forces[index] = sum;
        if (stresses != nullptr) {
            stresses[index] = stress;
        }
    }
};

} // namespace lockstep::granular
