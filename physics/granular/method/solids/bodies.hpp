#pragma once

#include "physics/granular/method/solids/hexahedron.hpp"
#include "physics/granular/method/triangle.hpp"

#include <cstdint>

/// The arrays of all deformable bodies, as either back end sees them.
namespace lockstep::granular {

inline constexpr int slice_size = 32;
inline constexpr double plane_stiffness = 0.1; ///< for a node, over its mass and the solid's frequency squared

/// Elements of one solid that are stored side by side. The last of a solid is filled up with copies.
struct alignas(8) ElementSlice {
    int solid = 0;
    int constants = 0; ///< the slice that has them; all of a block share one
};

struct alignas(16) NodeLinks {
    int first_force = 0; ///< among `force_places`; they end at the next node's
    int solid = 0;
    int outer = -1; ///< its number among the nodes of the surface
    int hold = -1;
};

/// What prescribes a node's motion.
struct Hold {
    std::array<int, 3> supports{-1, -1, -1};
    bool is_rim = false;
};

struct OuterNode {
    int node = 0;
    int material = 0;
    int first_spring = 0; ///< it has one for each plane of its solid
};

/// What grains put on a node in one step, in fixed point.
struct alignas(32) NodeLoad {
    std::array<std::int64_t, 3> force{};
    std::int64_t stiffness = 0; ///< as that of a `WallLoad`
};

/// A face of the surface, anticlockwise from outside. It is four triangles about the mean of its corners.
struct Quad {
    std::array<int, 4> nodes{};
    int material = 0;
};

struct PressedQuad {
    Quad quad;
    int signal = 0;
};

/// For a node on a plane.
struct NodeLaw {
    double damping = 0; ///< the dashpot's coefficient over sqrt(m k)
    double friction = 0;
};

struct Wheel {
    enum Signal : std::uint8_t { load, speed, spin, signal_count };

    int first_rim_node = 0;
    int rim_nodes = 0; ///< 0 for a solid that is no wheel
    int first_signal = 0;
    int load_sum = 0;
    Point centre;
    double mass = 0;       ///< of the rim with its nodes
    double borne_mass = 0; ///< of the other nodes, if they have weight
    double damper = 0;
};

/// Velocities are those of the last step.
struct Rim {
    Point shift;
    Point velocity;
    double angle = 0; ///< about y
    double spin = 0;
};

struct Solid {
    bool is_present = false;
    bool has_weight = true;
    std::int64_t first_step = 0; ///< of the run, that it takes
    double damping = 0;
    double frequency = 0; ///< the highest of its elements
    int first_plane = 0;
    int planes = 0;
    int load_sum = 0; ///< of its contacts, about the axle
    Wheel wheel;
    Rim rim;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool is_wheel() const { return wheel.rim_nodes > 0; }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Point axle() const { return wheel.centre + rim.shift; }

    /// That of the rim, if it reached so far.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Point rigid_velocity(const Point& place) const {
        return rim.velocity + cross({0, rim.spin, 0}, place - axle());
    }
};

/// The untyped arrays are in the run's precision.
struct Bodies {
    Solid* solids = nullptr;
    int solid_count = 0;
    bool are_present = false; ///< any of them
    bool has_wheel = false;

    int slice_count = 0;
    const ElementSlice* slices = nullptr;
    const int* corners = nullptr;         ///< by slice, corner and element
    const void* constant_array = nullptr; ///< by slice, constant and element
    void* force_array = nullptr;          ///< as the corners, and then four for each pressed face

    int node_count = 0;
    const NodeLinks* links = nullptr;
    const int* force_places = nullptr;
    const double* masses = nullptr;
    const Point* at_rest = nullptr;
    Point* displacements = nullptr;
    Point* velocities = nullptr;
    const Hold* holds = nullptr;
    const int* rim_nodes = nullptr;

    int outer_count = 0;
    const OuterNode* outer_nodes = nullptr;
    NodeLoad* node_loads = nullptr;
    Point* contact_forces = nullptr; ///< of the last step
    Point* listed = nullptr;         ///< the displacements at the last search for neighbours
    Point* springs = nullptr;
    const int* planes = nullptr;
    const NodeLaw* laws = nullptr;
    double per_force = 1; ///< of a node's load

    const Quad* quads = nullptr;
    const PressedQuad* pressed = nullptr;
    int pressed_count = 0;
    Triangle* triangles = nullptr; ///< behind those of the walls
    int first_triangle = 0;
    int end_triangle = 0;

    const double* signals = nullptr; ///< the velocity of each support, then the pressures, then the wheels
    int signal_stride = 0;           ///< from step to step; 0 if they are constant
    int first_support_sum = 0;

    template <class Real>
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Vector3<Real>* forces() const {
        return static_cast<Vector3<Real>*>(force_array);
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE int element_count() const { return slice_count * slice_size; }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Point position(int node) const { return at_rest[node] + displacements[node]; }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE double signal(int step, int number) const {
        return signals[std::ptrdiff_t(step) * signal_stride + number];
    }

    static LOCKSTEP_HOST_DEVICE int place_of_corner(int element, int corner) {
        return (element / slice_size * 8 + corner) * slice_size + element % slice_size;
    }

    template <class Real, class Stored = Real>
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Hexahedron<Real, Stored, slice_size> hexahedron(int slice, int lane) const {
        const std::ptrdiff_t first = std::ptrdiff_t(slices[slice].constants) * constant::count * slice_size;
        return {static_cast<const Stored*>(constant_array) + first + lane};
    }

    /// Less that of the first corner, which is taken off in double precision.
    template <class Real>
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Eight<Real> displacements_of(int element) const {
        const int* nodes = corners + place_of_corner(element, 0);
        const Point first = displacements[nodes[0]];
        Eight<Real> relative;
        LOCKSTEP_UNROLL
        for (int corner = 1; corner < 8; ++corner) {
            relative[corner] = (displacements[nodes[std::ptrdiff_t(corner) * slice_size]] - first).as<Real>();
        }
        return relative;
    }
};

} // namespace lockstep::granular
