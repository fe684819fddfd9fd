#pragma once

#include "engine/compute/atomic.hpp"
#include "physics/granular/method/solids/bodies.hpp"

/// The surface of a solid, which grains meet as a mesh wall whose triangles move.
namespace lockstep::granular {

inline constexpr double stiffness_fineness = 0x1p36;

/// The triangle on one side of a quadrilateral, from its middle.
LOCKSTEP_HOST_DEVICE std::array<Point, 3> triangle_of(const std::array<Point, 4>& quad, int side) {
    const Point middle = 0.25 * (quad[0] + quad[1] + quad[2] + quad[3]);
    return side == 0   ? std::array{middle, quad[0], quad[1]}
           : side == 1 ? std::array{middle, quad[1], quad[2]}
           : side == 2 ? std::array{middle, quad[2], quad[3]}
                       : std::array{middle, quad[3], quad[0]};
}

LOCKSTEP_HOST_DEVICE Point area_of(const std::array<Point, 3>& triangle) {
    return 0.5 * cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
}

LOCKSTEP_HOST_DEVICE std::array<Point, 4> corners_of(const Bodies& bodies, const Quad& quad) {
    return {bodies.position(quad.nodes[0]), bodies.position(quad.nodes[1]), bodies.position(quad.nodes[2]),
            bodies.position(quad.nodes[3])};
}

/// Over the triangles of the solids.
struct PoseTriangles {
    Bodies bodies;

    LOCKSTEP_HOST_DEVICE void operator()(int index) const { pose(bodies, index); }

    static LOCKSTEP_HOST_DEVICE void pose(const Bodies& bodies, int index) {
        Triangle& triangle = bodies.triangles[bodies.first_triangle + index];
        const auto corners = triangle_of(corners_of(bodies, bodies.quads[triangle.facet / 4]), triangle.facet % 4);
        triangle.corners = corners;
        triangle.normal = direction_of(area_of(corners));
    }
};

/// Over some nodes of the trees, whose children have their boxes.
struct RefitBoxes {
    const Triangle* triangles = nullptr;
    BoxNode* nodes = nullptr;
    const int* chosen = nullptr;

    LOCKSTEP_HOST_DEVICE void operator()(int index) const {
        const int number = chosen[index];
        Box box;
        for (int triangle = nodes[number].first_triangle; triangle < nodes[number].end_triangle; ++triangle) {
            for (const Point& corner : triangles[triangle].corners) {
                box.take(corner);
            }
        }
        for (int child = number + 1; child < nodes[number].next; child = nodes[child].next) {
            box.take_box(nodes[child].box);
        }
        nodes[number].box = box;
    }
};

/// Over the nodes of the surfaces.
struct NoteListed {
    Bodies bodies;

    LOCKSTEP_HOST_DEVICE void operator()(int outer) const {
        bodies.listed[outer] = bodies.displacements[bodies.outer_nodes[outer].node];
    }
};

/// The shares of a quadrilateral's corners in a point on one of its triangles.
LOCKSTEP_HOST_DEVICE std::array<double, 4> weights_at(const Triangle& triangle, const Point& point) {
    const Point middle = triangle.corners[0] - point;
    const Point first = triangle.corners[1] - point;
    const Point second = triangle.corners[2] - point;
    const Point areas{dot(cross(first, second), triangle.normal), dot(cross(second, middle), triangle.normal),
                      dot(cross(middle, first), triangle.normal)};
    const Point shares = (1 / (areas.x + areas.y + areas.z)) * areas;
    const int side = triangle.facet % 4;
    std::array<double, 4> weights{};
    LOCKSTEP_UNROLL
    for (int corner = 0; corner < 4; ++corner) {
        weights[corner] = shares.x / 4 + (corner == side ? shares.y : corner == (side + 1) % 4 ? shares.z : 0);
    }
    return weights;
}

struct SurfacePoint {
    Point velocity;
    double inverse_mass = 0;
    int material = 0;
};

LOCKSTEP_OUT_OF_LINE SurfacePoint surface_at(const Bodies& bodies, int triangle, Point point) {
    const Quad quad = bodies.quads[bodies.triangles[triangle].facet / 4];
    const std::array<double, 4> weights = weights_at(bodies.triangles[triangle], point);
    SurfacePoint found{{}, 0, quad.material};
    LOCKSTEP_UNROLL
    for (int corner = 0; corner < 4; ++corner) {
        found.velocity = found.velocity + weights[corner] * bodies.velocities[quad.nodes[corner]];
        found.inverse_mass += weights[corner] / bodies.masses[quad.nodes[corner]];
    }
    return found;
}

/// `least_mass` is what the contact needs to be stable.
LOCKSTEP_OUT_OF_LINE void press_surface(const Bodies& bodies, int triangle, Point point, Point force,
                                        double least_mass) {
    const Quad quad = bodies.quads[bodies.triangles[triangle].facet / 4];
    const std::array<double, 4> weights = weights_at(bodies.triangles[triangle], point);
    LOCKSTEP_UNROLL
    for (int corner = 0; corner < 4; ++corner) {
        NodeLoad& load = bodies.node_loads[bodies.links[quad.nodes[corner]].outer];
        LOCKSTEP_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            fetch_add(load.force[axis], std::int64_t(maths::rint(weights[corner] * force[axis] * bodies.per_force)));
        }
        const double stiffness = weights[corner] * least_mass / bodies.masses[quad.nodes[corner]];
        fetch_add(load.stiffness, std::int64_t(stiffness * stiffness_fineness));
    }
}

} // namespace lockstep::granular
