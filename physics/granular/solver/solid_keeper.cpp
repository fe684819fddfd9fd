#include "physics/granular/solver/solid_keeper.hpp"

#include <fmt/core.h>

namespace lockstep::granular {
namespace {

Point velocity_of(const SolidBody& body, int support, double time) {
    const auto& [name, settings] = body.settings->supports[support];
    return finite_value(settings.velocity, time, body.path() + ".supports." + name, "velocity");
}

/// The load at the start of a step, and the rest at its middle.
std::array<double, Wheel::signal_count> signals_of(const SolidBody& body, const WheelSettings& wheel, double time,
                                                   double step) {
    const std::string path = body.path() + ".wheel";
    const double speed = finite_value(wheel.speed, time + step / 2, path, "speed");
    const double slip = finite_value(wheel.slip, time + step / 2, path, "slip");
    if (slip >= 1) {
        throw RunFailure(fmt::format("{}.slip must stay below 1, and is {:.4g} at {}", path, slip,
                                     readable(time + step / 2, units::time, 6)));
    }
    return {finite_value(wheel.load, time, path, "load"), speed, speed / (wheel.radius * (1 - slip))};
}

bool varies(const SolidSettings& settings) {
    const auto& wheel = settings.wheel;
    return (wheel && granular::varies(Signal{wheel->load, wheel->speed, wheel->slip})) ||
           std::ranges::any_of(settings.supports,
                               [](const auto& support) { return granular::varies(support.value.velocity); }) ||
           std::ranges::any_of(settings.pressures,
                               [](const auto& pressure) { return pressure.value.value.uses_variable(0); });
}

} // namespace

SolidKeeper::SolidKeeper(const Setup& setup, Stepper& stepper, Precision precision, const Lists& lists, Scene& scene)
    : setup_(setup), stepper_(stepper), scene_(scene),
      arrays_(setup, stepper, precision), refit_{lists.triangles(), lists.nodes()} {
    bodies_ = arrays_.bodies;
    const std::vector<Triangle>& triangles = setup.meshes.triangles;
    const auto is_rigid = [&](const Triangle& triangle) { return triangle.wall < std::ssize(setup.walls); };
    bodies_.triangles = lists.triangles();
    bodies_.first_triangle = int(std::ranges::count_if(triangles, is_rigid));
    bodies_.end_triangle = int(triangles.size());
    if (bodies_.first_triangle < bodies_.end_triangle) {
        order_trees();
    }
}

void SolidKeeper::order_trees() {
    const std::vector<BoxNode>& nodes = setup_.meshes.nodes;
    std::vector<std::size_t> heights(nodes.size());
    std::vector<std::vector<int>> of_height;
    for (int node = int(nodes.size()) - 1; node >= setup_.solids[0].surface.shape.first_node; --node) {
        for (int child = node + 1; child < nodes[node].next; child = nodes[child].next) {
            heights[node] = std::max(heights[node], heights[child] + 1);
        }
        of_height.resize(std::max(of_height.size(), heights[node] + 1));
        of_height[heights[node]].push_back(node);
    }
    std::vector<int> order;
    for (const std::vector<int>& level : of_height) {
        order.insert(order.end(), level.begin(), level.end());
        nodes_of_height_.push_back(int(level.size()));
    }
    refit_.chosen = array_of<int>(stepper_, order);
}

std::vector<Solid> SolidKeeper::solids() const {
    return download(stepper_, bodies_.solids, bodies_.solid_count);
}

bool SolidKeeper::has_signals() const {
    return std::ranges::any_of(setup_.solids, [](const SolidBody& body) { return varies(*body.settings); });
}

void SolidKeeper::start(int index, Solid& solid, double time) const {
    const SolidBody& body = setup_.solids[index];
    const SolidSettings& settings = *body.settings;
    solid.first_step = scene_.step_batch.first_step;
    std::vector<Point> velocities(body.masses.size(), settings.velocity);
    if (settings.wheel) {
        const auto signals = signals_of(body, *settings.wheel, time, 0);
        solid.rim.velocity = {signals[Wheel::speed], 0, settings.velocity.z};
        solid.rim.spin = signals[Wheel::spin];
        std::ranges::transform(body.mesh.nodes, velocities.begin(),
                               [&](const Point& node) { return solid.rigid_velocity(node); });
    }
    std::vector<Point> prescribed(settings.supports.size());
    for (int support = 0; support < std::ssize(prescribed); ++support) {
        prescribed[support] = velocity_of(body, support, time);
    }
    for (const auto& [node, hold] : body.holds) {
        for (int axis = 0; axis < 3; ++axis) {
            if (const int support = hold.supports.at(axis); support >= 0) {
                velocities[node][axis] = prescribed[support][axis];
            }
        }
    }
    stepper_.upload(bodies_.velocities + arrays_.starts[index].node, std::span<const Point>(velocities));
}

void SolidKeeper::enter(const Stage& stage, double time) {
    std::vector<Solid> all = solids();
    for (int index = 0; index < std::ssize(all); ++index) {
        if (stage.has_solid[index] && !all[index].is_present) {
            start(index, all[index], time);
        }
        all[index].is_present = stage.has_solid[index];
    }
    stepper_.upload(bodies_.solids, std::span<const Solid>(all));
    has_solid_ = stage.has_solid;
    bodies_.are_present = std::ranges::any_of(all, &Solid::is_present);
    bodies_.laws = laws_.put(stage.node_laws);
}

/// The formulas of a solid that is absent need not have values.
void SolidKeeper::add_signals(std::vector<double>& row, double time, double step) const {
    for (std::size_t index = 0; index < setup_.solids.size(); ++index) {
        if (!has_solid_[index]) {
            continue;
        }
        const SolidBody& body = setup_.solids[index];
        const SolidStart& start = arrays_.starts[index];
        auto next = row.begin() + 3 * std::ptrdiff_t(start.support);
        for (int support = 0; support < std::ssize(body.settings->supports); ++support) {
            const Point velocity = velocity_of(body, support, time + step / 2);
            next = std::copy_n(std::array{velocity.x, velocity.y, velocity.z}.begin(), 3, next);
        }
        next = row.begin() + arrays_.first_pressure_signal() + start.pressure;
        for (const auto& [name, pressure] : body.settings->pressures) {
            *next++ = finite_value(pressure.value, time, body.path() + ".pressures." + name, "value");
        }
        if (const auto& wheel = body.settings->wheel) {
            next = row.begin() + arrays_.first_wheel_signal() + std::ptrdiff_t(Wheel::signal_count) * start.wheel;
            std::ranges::copy(signals_of(body, *wheel, time, step), next);
        }
    }
}

void SolidKeeper::put_signals(double origin, std::int64_t done, int count) {
    std::vector<double> row(arrays_.first_wheel_signal() + Wheel::signal_count * arrays_.end().wheel);
    std::vector<double> rows;
    for (int step = 0; step < count; ++step) {
        add_signals(row, origin + double(done + step) * scene_.step_batch.step, scene_.step_batch.step);
        rows.insert(rows.end(), row.begin(), row.end());
    }
    bodies_.signals = signals_.put(rows);
    bodies_.signal_stride = scene_.step_batch.stride * int(row.size());
}

void SolidKeeper::pose_surfaces() const {
    stepper_.run(PoseTriangles{bodies_}, bodies_.are_present ? bodies_.end_triangle - bodies_.first_triangle : 0);
}

void SolidKeeper::refit_trees() const {
    pose_surfaces();
    RefitBoxes level = refit_;
    for (const int count : nodes_of_height_) {
        stepper_.run(level, bodies_.are_present ? count : 0);
        level.chosen += count;
    }
}

void SolidKeeper::prepare_search() const {
    refit_trees();
    stepper_.run(NoteListed{bodies_}, bodies_.are_present ? bodies_.outer_count : 0);
}

void SolidKeeper::lower(int solid, double drop) const {
    Point* const own = bodies_.displacements + arrays_.starts[solid].node;
    std::vector<Point> displacements = download(stepper_, own, setup_.solids[solid].masses.size());
    for (Point& displacement : displacements) {
        displacement.z -= drop;
    }
    stepper_.upload(own, std::span<const Point>(displacements));
    std::vector<Solid> all = solids();
    all[solid].rim.shift.z -= all[solid].is_wheel() ? drop : 0;
    stepper_.upload(bodies_.solids, std::span<const Solid>(all));
}

void SolidKeeper::state(Archive& archive, const ArrayArchive& arrays) const {
    std::vector<Solid> all = solids();
    archive.column("solids/first_step", all, &Solid::first_step);
    stepper_.upload(bodies_.solids, std::span<const Solid>(all));
    for (int index = 0; index < bodies_.solid_count; ++index) {
        arrays.doubles(fmt::format("solids/rim_{}", index), &bodies_.solids[index].rim, 1);
    }
    arrays.doubles("solids/displacements", bodies_.displacements, bodies_.node_count);
    arrays.doubles("solids/velocities", bodies_.velocities, bodies_.node_count);
    arrays.doubles("solids/contact_forces", bodies_.contact_forces, bodies_.outer_count);
    arrays.doubles("solids/springs", bodies_.springs, arrays_.springs);
}

} // namespace lockstep::granular
