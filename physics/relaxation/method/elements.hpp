#pragma once

#include "engine/compute/vector3.hpp"
#include "physics/relaxation/method/fabric.hpp"

/// The forces that lines and triangles put on their nodes.
namespace lockstep::relaxation {

using Vector = Vector3<double>;

/// A segment of a cable or a strut. It is elastic or, in form finding, may have a force density instead.
struct alignas(16) Line {
    double stiffness = 0; ///< EA / L0
    double unstressed_length = 0;
    double least_force = 0; ///< of its elastic part, which is 0 for a cable
    double force_density = 0;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE double force_at(double length) const {
        return maths::fma(force_density, length, maths::max(stiffness * (length - unstressed_length), least_force));
    }

    /// A line of no length has no direction, and so gives no force.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE double force_per_length(double length) const {
        return stiffness > 0 && length > 0 ? force_at(length) / length : force_density;
    }
};

/// `span` runs from its first node to its second.
LOCKSTEP_HOST_DEVICE std::array<Vector, 2> line_forces(const Line& line, const Vector& span) {
    const Vector pull = (line.stiffness > 0 ? line.force_per_length(norm(span)) : line.force_density) * span;
    return {pull, -pull};
}

/// From the first corner of a triangle to the other two.
struct Sides {
    Vector second;
    Vector third;

    /// Its area along its normal.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Vector area() const { return 0.5 * cross(second, third); }
};

LOCKSTEP_HOST_DEVICE Sides sides_of(const Vector* positions, const std::array<int, 3>& nodes) {
    const Vector& first = positions[nodes[0]];
    return {positions[nodes[1]] - first, positions[nodes[2]] - first};
}

LOCKSTEP_HOST_DEVICE Vector span_of(const Vector* positions, const std::array<int, 2>& nodes) {
    return positions[nodes[1]] - positions[nodes[0]];
}

template <std::size_t Count>
Vector centre_of(const Vector* positions, const std::array<int, Count>& nodes) {
    Vector sum;
    for (const int node : nodes) {
        sum = sum + (positions[node] - positions[nodes[0]]);
    }
    return multiply_add(1.0 / Count, sum, positions[nodes[0]]);
}

/// Of the shape functions of the second and third corner, along the warp and the weft of the reference shape. Those of
/// the first corner make each sum zero.
struct Gradients {
    double second_warp = 0;
    double second_weft = 0;
    double third_warp = 0;
    double third_weft = 0;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE double area() const {
        return 0.5 / maths::fma(second_warp, third_weft, -third_warp * second_weft);
    }
};

/// Where a unit of warp and of weft have gone: the columns of the deformation gradient.
struct Stretch {
    Vector warp;
    Vector weft;

    static LOCKSTEP_HOST_DEVICE Stretch of(const Gradients& gradients, const Sides& sides) {
        return {multiply_add(gradients.second_warp, sides.second, gradients.third_warp * sides.third),
                multiply_add(gradients.second_weft, sides.second, gradients.third_weft * sides.third)};
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Strain strain() const {
        return {maths::fma(0.5, dot(warp, warp), -0.5), maths::fma(0.5, dot(weft, weft), -0.5), dot(warp, weft)};
    }
};

/// Total Lagrangian, with `stress` the second of Piola and Kirchhoff. The pressure follows the surface.
LOCKSTEP_HOST_DEVICE std::array<Vector, 3> triangle_forces(const Gradients& gradients, const Sides& sides,
                                                           const Stretch& stretch, const Stress& stress,
                                                           double pressure) {
    const Vector along_warp = multiply_add(stress.warp, stretch.warp, stress.shear * stretch.weft);
    const Vector along_weft = multiply_add(stress.shear, stretch.warp, stress.weft * stretch.weft);
    const double area = gradients.area();
    const Vector on_second =
        multiply_add(area * gradients.second_warp, along_warp, area * gradients.second_weft * along_weft);
    const Vector on_third =
        multiply_add(area * gradients.third_warp, along_warp, area * gradients.third_weft * along_weft);
    const Vector push = pressure * (1.0 / 6) * cross(sides.second, sides.third);
    return {push + on_second + on_third, push - on_second, push - on_third};
}

inline constexpr double atmosphere = 101325; ///< in Pa

/// Of a chamber, or of some of its faces.
struct Enclosure {
    double volume = 0;
    double area = 0;

    /// Of the cone from a point to a triangle, whose first corner is at `offset` from that point.
    static LOCKSTEP_HOST_DEVICE Enclosure of(const Vector& offset, const Sides& sides) {
        const Vector area = sides.area();
        return {dot(offset, area) * (1.0 / 3), norm(area)};
    }

    friend LOCKSTEP_HOST_DEVICE Enclosure operator+(const Enclosure& a, const Enclosure& b) {
        return {a.volume + b.volume, a.area + b.area};
    }
};

/// What a chamber does to its faces.
struct alignas(16) Air {
    double pressure = 0;
    double stiffness = 0; ///< the rise in pressure if all faces move in by a unit of length

    /// By Boyle's law. `gas` is its absolute pressure times its volume.
    static LOCKSTEP_HOST_DEVICE Air sealed(double gas, const Enclosure& enclosure) {
        const double absolute = enclosure.volume > 0 ? gas / enclosure.volume : maths::not_a_number;
        return {absolute - atmosphere, absolute * enclosure.area / enclosure.volume};
    }
};

} // namespace lockstep::relaxation
