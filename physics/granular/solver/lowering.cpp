#include "physics/granular/solver/lowering.hpp"

namespace lockstep::granular {
namespace {

/// A ball that rises in the frame of a mesh.
struct Rise {
    Point centre;
    Point up;
    double reach = 0;

    /// Its distance is convex in the way that it has come, so Newton's steps never pass the first touch.
    [[nodiscard]] double way_to(const Triangle& triangle, double limit) const {
        double way = 0;
        while (way < limit) {
            const Point shortest = triangle.shortest_to(centre + way * up, maths::infinity);
            const double distance = norm(shortest);
            if (distance <= reach * (1 + 1e-9)) {
                return way;
            }
            const double closing = -dot(shortest, up) / distance;
            way = closing > 1e-9 ? way + (distance - reach) / closing : limit;
        }
        return limit;
    }

    [[nodiscard]] bool may_meet(const Box& box, double limit) const {
        double first = 0;
        for (int axis = 0; axis < 3; ++axis) {
            const double low = box.low[axis] - reach - centre[axis];
            const double high = box.high[axis] + reach - centre[axis];
            if (up[axis] != 0) {
                first = std::max(first, std::min(low / up[axis], high / up[axis]));
                limit = std::min(limit, std::max(low / up[axis], high / up[axis]));
            } else if (low > 0 || high < 0) {
                return false;
            }
        }
        return first <= limit;
    }

    [[nodiscard]] double way_to(const Meshes& meshes, int root, double limit) const {
        for (int index = root; index < meshes.nodes[root].next;) {
            const BoxNode& node = meshes.nodes[index];
            const bool is_near = may_meet(node.box, limit);
            for (int triangle = node.first_triangle; is_near && triangle < node.end_triangle; ++triangle) {
                limit = way_to(meshes.triangles[triangle], limit);
            }
            index = is_near ? index + 1 : node.next;
        }
        return limit;
    }
};

/// Of the grain's images, those about the middle of the mesh.
double drop_of_mesh(const Wall& wall, const Meshes& meshes, const Space& space, const Place& ball, double limit) {
    const Pose& pose = wall.state.pose;
    const Point middle = pose.to_world(meshes.nodes[wall.shape.first_node].box.middle());
    const Point nearest = middle + space.nearest(ball.centre - middle);
    const Point up = pose.rotation.inverse()({0, 0, 1});
    for (int y = -int(space.is_periodic(1)); y <= int(space.is_periodic(1)); ++y) {
        for (int x = -int(space.is_periodic(0)); x <= int(space.is_periodic(0)); ++x) {
            const Rise rise{pose.to_own(space.image(nearest, {x, y, 0})), up, ball.radius};
            limit = rise.way_to(meshes, wall.shape.first_node, limit);
        }
    }
    return limit;
}

double drop_of_plane(const Wall& wall, const Space& space, const Place& ball, double limit) {
    const double distance = nearest_on_endless(wall, space.wrapped(ball.centre)).distance;
    return wall.direction.z < 0 && distance > 0 ? maths::clamp((ball.radius - distance) / wall.direction.z, 0.0, limit)
                                                : limit;
}

} // namespace

double drop_for(const Lowering& lowering, const Setup& setup, const Surroundings& surroundings) {
    const Wall& wall = surroundings.walls[lowering.wall];
    double drop = maths::infinity;
    for (const Place& grain : surroundings.grains) {
        const Place ball{grain.centre, grain.radius + lowering.gap};
        drop = wall.shape.type == WallType::mesh
                   ? drop_of_mesh(wall, surroundings.meshes(setup), setup.space, ball, drop)
                   : drop_of_plane(wall, setup.space, ball, drop);
    }
    if (std::isinf(drop)) {
        throw RunFailure(lowering.path + ": no grain lies below it, so it would fall for ever");
    }
    return drop;
}

} // namespace lockstep::granular
