#pragma once

#include "physics/granular/method/scene.hpp"
#include "physics/granular/method/solids/surface.hpp"

#include <bit>

/// The contacts of one grain. Both grains of a pair work it out, and each keeps its own history.
namespace lockstep::granular {

template <class Real>
struct Grain {
    Place place;
    Body<Real> body; ///< a fixed grain has an inverse mass of 0
    int id = 0;
    int group = 0;
    int material = 0;
};

template <class Real>
LOCKSTEP_HOST_DEVICE Real inverse_mass_of(Real lightness, Real radius) {
    return maths::fast::quotient(lightness, radius * radius * radius);
}

template <class Real>
LOCKSTEP_HOST_DEVICE Grain<Real> grain_at(const Scene& scene, const GrainArrays& grains, int index) {
    Place place = grains.places[index];
    Motion<Real> motion = grains.motions<Real>()[index];
    Kind kind = scene.kinds[motion.group];
    auto radius = Real(place.radius);
    Real inverse_mass = inverse_mass_of(kind.is_fixed ? 0 : Real(kind.lightness), radius);
    return {
        place, {motion.velocity, motion.spin, radius, inverse_mass}, int(motion.id), int(motion.group), kind.material};
}

/// From the other grain to this one.
struct Gap {
    Point offset;
    double excess = 0; ///< positive if they touch

    static LOCKSTEP_HOST_DEVICE Gap between(const Space& space, const Place& own, const Place& other) {
        Point offset = space.nearest(own.centre - other.centre);
        return {offset, maths::square(own.radius + other.radius) - dot(offset, offset)};
    }
};

/// Where a grain's history has a partner, or -1. `guess` is its place among the contacts of this step, which is
/// nearly always right.
template <class Real>
LOCKSTEP_HOST_DEVICE int place_in_history(const History<Real>* histories, int length, int guess, int partner) {
    if (guess < length && histories[guess].partner == partner) {
        return guess;
    }
    int place = maths::min(guess, length);
    while (place > 0 && histories[place - 1].partner >= partner) {
        --place;
    }
    while (place < length && histories[place].partner < partner) {
        ++place;
    }
    return place < length && histories[place].partner == partner ? place : -1;
}

/// Reads a grain's history, for partners that come in the order of their ids.
template <class Real>
class HistoryReader {
public:
    LOCKSTEP_HOST_DEVICE HistoryReader(const GrainArrays& grains, int index, const Row& row)
        : next_(grains.histories<Real>() + row.first), end_(next_ + grains.history_lengths[index]) {}

    LOCKSTEP_HOST_DEVICE Springs<Real> with(int partner) {
        for (; next_ < end_; ++next_) {
            History<Real> history = *next_;
            if (history.partner == partner) {
                ++next_;
                return history.springs;
            }
            if (history.partner > partner) {
                break;
            }
        }
        return {};
    }

    /// That of the contact whose normal was nearest, if within 30 degrees. So it passes from triangle to triangle.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Springs<Real> with_mesh(int partner, Vector3<Real> normal) const {
        Springs<Real> springs;
        auto nearest = Real(std::numbers::sqrt3 / 2);
        for (const History<Real>* history = next_; history < end_; ++history) {
            if (history->partner == partner) {
                ++history;
                if (const Real cosine = dot(history->springs.sliding, normal); cosine > nearest) {
                    nearest = cosine;
                    springs = history[-1].springs;
                }
            }
        }
        return springs;
    }

private:
    const History<Real>* next_;
    const History<Real>* end_;
};

/// A contact, worked out.
template <class Real>
struct Meeting {
    Touch<Real> touch;
    Push<Real> push;
    Springs<Real> springs;
    Springs<Real> before;
    const Law<Real>* law = nullptr;

    static LOCKSTEP_HOST_DEVICE Meeting of(const Scene& scene, const Law<Real>& law, const Touch<Real>& touch,
                                           const Springs<Real>& before) {
        Meeting meeting{touch, {}, before, before, &law};
        meeting.push = contact(law, touch, meeting.springs, Real(scene.step_batch.step), scene.resists_rolling);
        return meeting;
    }
};

/// A bit for each of up to 32 neighbours, which is set if it touches.
LOCKSTEP_HOST_DEVICE std::uint32_t touching_among(const Space& space, const Place* places, const Place& own,
                                                  const int* neighbours, int count) {
    std::uint32_t touching = 0;
    for (int index = 0; index < count; ++index) {
        touching |= std::uint32_t(Gap::between(space, own, places[neighbours[index]]).excess > 0) << index;
    }
    return touching;
}

/// Calls `visit(neighbour)` for each that touches.
template <class Visit>
LOCKSTEP_HOST_DEVICE void for_each_touching(const Neighbourhood& near, const Place* places, const Row& row,
                                            const Place& own, const Visit& visit) {
    constexpr int bits = 32;
    for (int done = 0; done < row.neighbours; done += bits) {
        const int* neighbours = near.neighbours + row.first + done;
        std::uint32_t touching =
            touching_among(near.space, places, own, neighbours, maths::min(bits, row.neighbours - done));
        for (; touching != 0; touching &= touching - 1) {
            visit(neighbours[maths::lowest_bit(touching)]);
        }
    }
}

/// Fixed grains pass through each other, as walls do.
template <class Real>
LOCKSTEP_HOST_DEVICE bool can_meet(const Grain<Real>& own, const Grain<Real>& other) {
    return own.body.inverse_mass + other.body.inverse_mass > 0;
}

template <class Real>
LOCKSTEP_HOST_DEVICE bool can_meet(const Grain<Real>& own, const Wall& wall) {
    return own.body.inverse_mass > 0 || wall.shape.is_free() || wall.shape.is_solid;
}

template <class Real>
LOCKSTEP_HOST_DEVICE Meeting<Real> meet(const Scene& scene, const Grain<Real>& own, const Grain<Real>& other,
                                        const Springs<Real>& springs) {
    Gap gap = Gap::between(scene.near.space, own.place, other.place);
    return Meeting<Real>::of(scene, scene.law<Real>(own.material, other.material),
                             touch_of_grains(gap.offset.as<Real>(), Real(gap.excess), own.body, other.body), springs);
}

template <class Real>
LOCKSTEP_HOST_DEVICE Touch<Real> touch_of_wall(const Grain<Real>& own, Real mass, const WallState& wall,
                                               const WallTouch& place) {
    const Vector3<Real> normal = place.normal.as<Real>();
    const auto arm = Real(place.distance);
    return {normal,
            own.body.velocity - velocity_at(wall, place).as<Real>() - cross(arm * own.body.spin, normal),
            own.body.spin - wall.spin.as<Real>(),
            Real(own.place.radius - place.distance),
            arm,
            own.body.radius,
            mass};
}

/// Calls `visit(wall, place, meeting)`.
template <class Real, class Visit>
LOCKSTEP_HOST_DEVICE void meet_walls(const Scene& scene, const Row& row, const Grain<Real>& own,
                                     HistoryReader<Real>& history_reader, const Visit& visit) {
    for_each_wall_touch(scene.near, row, own.place, 0, [&](int index, const WallTouch& place) {
        const Wall& wall = scene.near.walls[index];
        if (can_meet(own, wall)) {
            const Real radius = own.body.radius;
            const Real mass = maths::fast::quotient(radius * radius * radius, Real(scene.kinds[own.group].lightness));
            Touch<Real> touch = touch_of_wall(own, mass, wall.state, place);
            int material = wall.shape.material;
            if (wall.shape.is_solid) {
                const SurfacePoint surface = surface_at(scene.bodies, place.triangle, place.arm);
                touch.velocity = touch.velocity - surface.velocity.as<Real>();
                touch.mass = maths::fast::reciprocal(own.body.inverse_mass + Real(surface.inverse_mass));
                material = surface.material;
            }
            const Springs<Real> springs = place.triangle < 0
                                              ? history_reader.with(most_grains + index)
                                              : history_reader.with_mesh(most_grains + index, touch.normal);
            auto meeting = Meeting<Real>::of(scene, scene.law<Real>(own.material, material), touch, springs);
            meeting.push = {Real(place.share) * meeting.push.force, Real(place.share) * meeting.push.moment};
            visit(index, place, meeting);
        }
    });
}

template <class Real>
LOCKSTEP_HOST_DEVICE WallLoad load_on_wall(const WallTouch& place, const Push<Real>& push) {
    const Point force = -push.force.template as<double>();
    return {force, cross(place.arm, force) - push.moment.template as<double>()};
}

} // namespace lockstep::granular
