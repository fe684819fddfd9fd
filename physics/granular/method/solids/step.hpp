#pragma once

#include "physics/granular/method/step.hpp"

/// One step of the solids. Before the grains take theirs, elements and pressures put out their forces, and the surface
/// is posed. After it the nodes move, and then the rims.
namespace lockstep::granular {

LOCKSTEP_HOST_DEVICE void note_if_inverted(const Scene& scene, int step, int element, double dilation) {
    if (!(dilation > -1 && dilation < maths::infinity)) {
        raise_to(scene.alarms->inverted, Alarms::word_of(element));
        scene.stop_after(step);
    }
}

/// A vertex gets a third of each of its triangles, and the middle passes its share on in quarters.
template <class Real>
LOCKSTEP_HOST_DEVICE void press_face(const Bodies& bodies, int step, int index) {
    const PressedQuad pressed = bodies.pressed[index];
    const std::array<Point, 4> corners = corners_of(bodies, pressed.quad);
    const std::array<Point, 4> areas{area_of(triangle_of(corners, 0)), area_of(triangle_of(corners, 1)),
                                     area_of(triangle_of(corners, 2)), area_of(triangle_of(corners, 3))};
    const Point of_middle = 0.25 * (areas[0] + areas[1] + areas[2] + areas[3]);
    const double third = bodies.signal(step, pressed.signal) / 3;
    Vector3<Real>* forces =
        bodies.forces<Real>() + 8 * std::ptrdiff_t(bodies.element_count()) + 4 * std::ptrdiff_t(index);
    LOCKSTEP_UNROLL
    for (int corner = 0; corner < 4; ++corner) {
        forces[corner] = (-third * (areas[(corner + 3) % 4] + areas[corner] + of_middle)).template as<Real>();
    }
}

/// How many indices `prepare_surface` takes.
LOCKSTEP_HOST_DEVICE int surface_work(const Scene& scene) {
    const Bodies& bodies = scene.bodies;
    return bodies.pressed_count + (scene.near.count > 0 ? bodies.end_triangle - bodies.first_triangle : 0);
}

template <class Real>
LOCKSTEP_HOST_DEVICE void prepare_surface(const Bodies& bodies, int step, int index) {
    if (index < bodies.pressed_count) {
        press_face<Real>(bodies, step, index);
    } else {
        PoseTriangles::pose(bodies, index - bodies.pressed_count);
    }
}

LOCKSTEP_HOST_DEVICE double kick_of(const StepBatch& step_batch, const Solid& solid, int step) {
    const double before = step_batch.first_step + step == solid.first_step ? 0
                          : step > 0                                       ? step_batch.step
                                                                           : step_batch.last_step;
    return (before + step_batch.step) / 2;
}

/// On a GPU the grains may have begun their next step. So the batch ends after that, and a skin is kept in hand for it.
LOCKSTEP_HOST_DEVICE void stop_if_strayed(const Scene& scene, int step, int outer, const Point& displacement) {
    if (scene.near.count > 0) {
        const Point travel = displacement - scene.bodies.listed[outer];
        if (dot(travel, travel) > maths::square((further_skins_of_solid - 0.5) * scene.near.skin)) {
            scene.stop_after(step + 1);
        }
    }
}

/// `part` picks one of each load's sums.
class NodeStep {
public:
    LOCKSTEP_HOST_DEVICE NodeStep(const Scene& scene, int step, int node, int part)
        : scene_(scene), bodies_(scene.bodies), links_(bodies_.links[node]), solid_(bodies_.solids[links_.solid]),
          step_(step), node_(node), part_(part), mass_(bodies_.masses[node]), velocity_(bodies_.velocities[node]),
          displacement_(bodies_.displacements[node]) {}

    template <class Real>
    LOCKSTEP_HOST_DEVICE void take() const {
        if (!solid_.is_present) {
            return;
        }
        Point force = force_of_elements<Real>();
        if (links_.outer >= 0) {
            force = force + contact_force();
        }
        if (links_.hold >= 0 && bodies_.holds[links_.hold].is_rim) {
            add_force(solid_.wheel.load_sum, 2, force.z);
            return;
        }
        const Point gravity =
            solid_.has_weight ? scene_.step_batch.gravities[std::ptrdiff_t(step_) * scene_.step_batch.stride] : Point();
        const double kick = kick_of(scene_.step_batch, solid_, step_);
        Point velocity = velocity_ + kick * ((1 / mass_) * force + gravity + drag());
        if (links_.hold >= 0) {
            obey_supports(velocity, kick);
        }
        const Point displacement = displacement_ + scene_.step_batch.step * velocity;
        bodies_.velocities[node_] = velocity;
        bodies_.displacements[node_] = displacement;
        if (links_.outer >= 0) {
            stop_if_strayed(scene_, step_, links_.outer, displacement);
        }
    }

private:
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Point position() const { return bodies_.at_rest[node_] + displacement_; }

    LOCKSTEP_HOST_DEVICE void add_load(int sum, const WallLoad& load) const {
        scene_.sum_of(sum, part_).add(load, scene_.load_units);
    }

    LOCKSTEP_HOST_DEVICE void add_force(int sum, int axis, double force) const {
        scene_.sum_of(sum, part_).parts[axis].add(force * scene_.load_units.per_force);
    }

    /// With the pressures.
    template <class Real>
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Point force_of_elements() const {
        const Vector3<Real>* forces = bodies_.forces<Real>();
        const int end = bodies_.links[node_ + 1].first_force;
        Vector3<Real> sum;
#ifdef __CUDA_ARCH__
#pragma unroll 8
#endif
        for (int next = links_.first_force; next < end; ++next) {
            sum = sum + forces[bodies_.force_places[next]];
        }
        return sum.template as<double>();
    }

    /// The acceleration by damping. A rim takes its reaction.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Point drag() const {
        if (!solid_.is_wheel()) {
            return -solid_.damping * velocity_;
        }
        const Point acceleration = solid_.damping * (solid_.rigid_velocity(position()) - velocity_);
        add_force(solid_.wheel.load_sum, 2, -mass_ * acceleration.z);
        return acceleration;
    }

    LOCKSTEP_HOST_DEVICE void obey_supports(Point& velocity, double kick) const {
        LOCKSTEP_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            if (const int support = bodies_.holds[links_.hold].supports[axis]; support >= 0) {
                const double prescribed = bodies_.signal(step_, 3 * support + axis);
                add_force(bodies_.first_support_sum + support, axis, mass_ * (prescribed - velocity[axis]) / kick);
                velocity[axis] = prescribed;
            }
        }
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Point contact_force() const {
        Point force = force_of_grains();
        if (solid_.planes > 0) {
            const OuterNode outer = bodies_.outer_nodes[links_.outer];
            const Point place = scene_.near.space.wrapped(position());
            for (int plane = 0, planes = solid_.planes; plane < planes; ++plane) {
                force = force + force_of_plane(plane, outer, place);
            }
        }
        bodies_.contact_forces[links_.outer] = force;
        if (!(force == Point())) {
            add_load(solid_.load_sum, {force, solid_.is_wheel() ? cross(position() - solid_.axle(), force) : Point()});
        }
        return force;
    }

    /// It clears what it takes.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Point force_of_grains() const {
        if (scene_.near.count == 0) {
            return {};
        }
        const NodeLoad load = bodies_.node_loads[links_.outer];
        bodies_.node_loads[links_.outer] = {};
        const double of_elements = maths::square(solid_.frequency * scene_.step_batch.step / 2);
        if (load.stiffness > 0 && double(load.stiffness) / stiffness_fineness + of_elements > 1) {
            raise_to(scene_.alarms->too_light, Alarms::word_of(links_.solid));
        }
        return (1 / bodies_.per_force) * Point{double(load.force[0]), double(load.force[1]), double(load.force[2])};
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Point force_of_plane(int plane, const OuterNode& outer,
                                                            const Point& place) const {
        const int index = bodies_.planes[solid_.first_plane + plane];
        const Wall& wall = scene_.near.walls[index];
        Point& spring = bodies_.springs[outer.first_spring + plane];
        const WallTouch touch = nearest_on_endless(wall, place);
        if (!wall.is_present || touch.distance >= 0) {
            spring = {};
            return {};
        }
        const NodeLaw law = bodies_.laws[outer.material * scene_.material_count + wall.shape.material];
        const double step = scene_.step_batch.step;
        const double stiffness = plane_stiffness * mass_ * maths::square(solid_.frequency);
        const double damping = law.damping * maths::sqrt(mass_ * stiffness);
        const Point velocity = velocity_ - velocity_at(wall.state, touch);
        const double repulsion = maths::max(-stiffness * touch.distance - damping * dot(velocity, touch.normal), 0.0);
        const Slider<double> slider{touch.normal, 1, stiffness * step, damping};
        const Point force =
            repulsion * touch.normal + slider.resist(spring, across(touch.normal, velocity), law.friction * repulsion);
        WallLoad load = load_on_wall(touch, Push<double>{force, {}});
        load.stiffness = mobility_of(wall.shape, touch) * least_mass_for(stiffness, damping, step);
        add_load(index, load);
        return force;
    }

    const Scene& scene_;
    const Bodies& bodies_;
    NodeLinks links_;
    const Solid& solid_;
    int step_;
    int node_;
    int part_;
    double mass_;
    Point velocity_;
    Point displacement_;
};

/// The rig bears the weight of rim and tire. The damper acts on the mean of two velocities, so no step is too long for
/// it.
LOCKSTEP_HOST_DEVICE Rim moved_rim(const Scene& scene, int step, const Solid& solid, double force_of_nodes) {
    const Wheel& wheel = solid.wheel;
    const StepBatch& step_batch = scene.step_batch;
    const auto signal = [&](Wheel::Signal which) { return scene.bodies.signal(step, wheel.first_signal + which); };
    const double gravity = step_batch.gravities[std::ptrdiff_t(step) * step_batch.stride].z;
    const double force = force_of_nodes - wheel.borne_mass * gravity - signal(Wheel::load);
    const double kick = kick_of(step_batch, solid, step);
    const double braking = wheel.damper * kick / 2;
    const double rising = ((wheel.mass - braking) * solid.rim.velocity.z + kick * force) / (wheel.mass + braking);
    const Point velocity{signal(Wheel::speed), 0, rising};
    return {solid.rim.shift + step_batch.step * velocity, velocity,
            solid.rim.angle + step_batch.step * signal(Wheel::spin), signal(Wheel::spin)};
}

/// All threads of a warp call it together.
LOCKSTEP_HOST_DEVICE void step_rim(const Scene& scene, int step, int index) {
    const Bodies& bodies = scene.bodies;
    Solid& solid = bodies.solids[index];
    if (!solid.is_present || !solid.is_wheel()) {
        return;
    }
    const Rim rim =
        moved_rim(scene, step, solid, take_sums(scene, solid.wheel.load_sum).value(scene.load_units).force.z);
    const Rotation rotation = Rotation::by({0, rim.angle, 0});
    share_among_strands(solid.wheel.rim_nodes, [&](int number) {
        const int node = bodies.rim_nodes[solid.wheel.first_rim_node + number];
        const Point spoke = bodies.at_rest[node] - solid.wheel.centre;
        const Point displacement = rim.shift + (rotation(spoke) - spoke);
        bodies.velocities[node] = (1 / scene.step_batch.step) * (displacement - bodies.displacements[node]);
        bodies.displacements[node] = displacement;
        if (const int outer = bodies.links[node].outer; outer >= 0) {
            stop_if_strayed(scene, step, outer, displacement);
        }
    });
    if (stores_sum()) {
        solid.rim = rim;
    }
}

} // namespace lockstep::granular
