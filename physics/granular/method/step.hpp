#pragma once

#include "engine/compute/same_sum.hpp"
#include "physics/granular/method/forces.hpp"

/// One step of leapfrog. It reads one copy of the grains and writes the other; then the walls move.
namespace lockstep::granular {

/// `value + change`. With a short step the change is near the last digit of a float, and plain rounding would err the
/// same way at every step. So the sum is rounded up or down by an evenly spread sequence, which leaves no bias.
template <class Real>
LOCKSTEP_HOST_DEVICE Vector3<Real> kicked(Vector3<Real> value, Vector3<Real> change, std::int64_t step) {
    if constexpr (std::is_same_v<Real, double>) {
        return value + change;
    } else {
        constexpr std::uint32_t golden_share = 0x9E3779B9;
        constexpr std::uint64_t lost_bits = (1 << 29) - 1;
        const std::uint64_t dither = std::uint32_t(step) * golden_share >> 3;
        const auto add = [dither](double a, double b) {
            return float(std::bit_cast<double>((std::bit_cast<std::uint64_t>(a + b) + dither) & ~lost_bits));
        };
        return {add(value.x, change.x), add(value.y, change.y), add(value.z, change.z)};
    }
}

/// Leapfrog is stable for a spring and a dashpot on a greater mass.
LOCKSTEP_HOST_DEVICE double least_mass_for(double stiffness, double damping, double step) {
    return step * (stiffness * step / 4 + damping / 2);
}

template <class Real>
LOCKSTEP_HOST_DEVICE double least_mass_for(const Meeting<Real>& meeting, double step) {
    const double radius = meeting.springs.contact_radius;
    return least_mass_for(meeting.law->normal_modulus * radius,
                          meeting.law->normal_damping * maths::sqrt(meeting.touch.mass * radius), step);
}

/// The inverse of the mass that a wall has at a contact.
LOCKSTEP_HOST_DEVICE double mobility_of(const WallShape& wall, const WallTouch& place) {
    const Point lever = cross(place.arm, place.normal);
    return dot(wall.inverse_mass, product(place.normal, place.normal)) +
           dot(wall.inverse_inertia, product(lever, lever));
}

/// Of some of a grain's contacts.
template <class Real>
struct alignas(16) ContactSum {
    Vector3<Real> force;
    Vector3<Real> torque;
    Real overlap = 0;        ///< the largest
    Whole<Real> entries = 0; ///< that they take in its history

    static LOCKSTEP_HOST_DEVICE ContactSum of(const Meeting<Real>& meeting) {
        return {meeting.push.force, meeting.push.torque(meeting.touch), meeting.touch.overlap, 1};
    }

    LOCKSTEP_HOST_DEVICE void add(const ContactSum& more) {
        force = force + more.force;
        torque = torque + more.torque;
        overlap = maths::max(overlap, more.overlap);
        entries += more.entries;
    }
};

template <class Real>
LOCKSTEP_HOST_DEVICE void note_if_deep(const Scene& scene, int id, Real overlap, Real smaller_radius) {
    if (overlap > Real(overlap_to_warn_of) * smaller_radius) {
        const std::uint64_t depth = std::bit_cast<std::uint32_t>(float(overlap / smaller_radius));
        raise_to(scene.alarms->deepest, depth << 32 | Alarms::word_of(id));
    }
}

/// The rest of a grain's step, once a back end has summed its contacts with other grains.
template <class Real>
class GrainStep {
public:
    LOCKSTEP_HOST_DEVICE GrainStep(const Scene& scene, int step, int index, const Grain<Real>& own,
                                   const ContactSum<Real>& sum)
        : scene_(scene), own_(own), step_(step), index_(index), sum_(sum) {}

    /// `part` picks one of each wall's load sums.
    LOCKSTEP_HOST_DEVICE void add_walls(const Row& row, int part) {
        HistoryReader<Real> history_reader(scene_.copies[step_ % 2], index_, row);
        History<Real>* const histories = after().template histories<Real>() + row.first;
        meet_walls(
            scene_, row, own_, history_reader, [&](int wall, const WallTouch& place, const Meeting<Real>& meeting) {
                histories[sum_.entries] = {meeting.springs, most_grains + wall};
                sum_.add(ContactSum<Real>::of(meeting));
                note_if_deep(scene_, own_.id, meeting.touch.overlap, own_.body.radius);
                if (place.triangle >= 0) {
                    histories[sum_.entries++] = {{meeting.touch.normal, {}, 0}, most_grains + wall};
                }
                WallLoad load = load_on_wall(place, meeting.push);
                const WallShape& shape = scene_.near.walls[wall].shape;
                const auto least_mass = [&] { return place.share * least_mass_for(meeting, scene_.step_batch.step); };
                if (shape.is_solid) {
                    press_surface(scene_.bodies, place.triangle, place.arm, load.force, least_mass());
                } else {
                    load.stiffness = shape.is_free() ? mobility_of(shape, place) * least_mass() : 0;
                    scene_.sum_of(wall, part).add(load, scene_.load_units);
                }
            });
    }

    LOCKSTEP_HOST_DEVICE void move() const {
        const StepBatch& step_batch = scene_.step_batch;
        Motion<Real> motion{own_.body.velocity, own_.body.spin, own_.id, own_.group};
        if (own_.body.inverse_mass > 0) {
            const double before = step_ > 0                        ? step_batch.step
                                  : own_.id < step_batch.first_new ? step_batch.last_step
                                                                   : 0;
            const auto kick = Real((before + step_batch.step) / 2);
            const Vector3<Real> gravity = step_batch.gravities[std::ptrdiff_t(step_) * step_batch.stride].as<Real>();
            const Real inverse_inertia =
                maths::fast::quotient(Real(2.5) * own_.body.inverse_mass, maths::square(own_.body.radius));
            const Vector3<Real> acceleration = multiply_add(own_.body.inverse_mass, sum_.force, gravity);
            motion.velocity = kicked(motion.velocity, kick * acceleration, step_batch.first_step + step_);
            motion.spin = kicked(motion.spin, kick * inverse_inertia * sum_.torque, step_batch.first_step + step_);
        }
        Place place = own_.place;
        if (!place.is_gone()) {
            drift(place, step_batch.step * motion.velocity.template as<double>());
            if (scene_.kinds[own_.group].is_single) {
                watch(scene_.watches[own_.group]);
            }
        }
        after().places[index_] = place;
        after().template motions<Real>()[index_] = motion;
        after().history_lengths[index_] = int(sum_.entries);
    }

private:
    [[nodiscard]] LOCKSTEP_HOST_DEVICE const GrainArrays& after() const { return scene_.copies[1 - step_ % 2]; }

    LOCKSTEP_HOST_DEVICE void drift(Place& place, const Point& move) const {
        place.centre = place.centre + move;
        bool needs_host = scene_.near.has_strayed(index_, place.centre);
        if (!(dot(move, move) <= place.radius * place.radius)) {
            raise_to(scene_.alarms->too_fast, Alarms::word_of(own_.id));
            needs_host = true;
        } else if (!scene_.near.space.allowed.holds(place.centre)) {
            if (scene_.removes_outside) {
                place.centre.x = maths::not_a_number;
            } else {
                raise_to(scene_.alarms->outside, Alarms::word_of(own_.id));
                needs_host = true;
            }
        }
        if (needs_host) {
            scene_.stop_after(step_);
        }
    }

    LOCKSTEP_HOST_DEVICE void watch(Watch& noted) const {
        const Point force = sum_.force.template as<double>();
        noted.force_sum = noted.force_sum + force;
        noted.peak_force = maths::max(noted.peak_force, norm(force));
        noted.peak_overlap = maths::max(noted.peak_overlap, double(sum_.overlap));
        noted.contact_time += sum_.entries > 0 ? scene_.step_batch.step : 0;
    }

    const Scene& scene_;
    const Grain<Real>& own_;
    int step_;
    int index_;
    ContactSum<Real> sum_;
};

/// Adds up the sums of a load, and clears them. All threads of a warp call it together, as they do the next two.
LOCKSTEP_HOST_DEVICE LoadSum take_sums(const Scene& scene, int load) {
    return same_sum(scene.sums_per_wall, [&](int part) {
        LoadSum& stored = scene.sum_of(load, part);
        const LoadSum taken = stored;
        stored = {};
        return taken;
    });
}

/// The same, into the load's total.
LOCKSTEP_HOST_DEVICE LoadSum gather_load(const Scene& scene, int load) {
    const LoadSum sum = take_sums(scene, load);
    if (stores_sum()) {
        LoadSum total = scene.load_totals[load] + sum;
        for (ExactSum& part : total.parts) {
            part.carry();
        }
        scene.load_totals[load] = total;
    }
    return sum;
}

LOCKSTEP_HOST_DEVICE void step_wall(const Scene& scene, int step, int index) {
    Wall& wall = scene.near.walls[index];
    if (!wall.is_present) {
        return;
    }
    const LoadSum sum = gather_load(scene, index);
    if (stores_sum()) {
        const int row = step * scene.step_batch.stride;
        move_wall(wall, sum.value(scene.load_units), scene.step_batch.drives[row * scene.rigid_walls + index],
                  scene.step_batch.gravities[row], scene.step_batch.step);
        if (wall.shape.type == WallType::mesh && !(2 * wall.travel() <= scene.near.skin)) {
            scene.stop_after(step);
        }
    }
}

} // namespace lockstep::granular
