#pragma once

#include "physics/relaxation/method/elements.hpp"

/// The made-up masses. Each node's 3 x 3 mass bounds its stiffness, so a step of 1 is stable and there is nothing to
/// tune. They steer the motion and not its end, so single precision is enough.
namespace lockstep::relaxation {

using RoughVector = Vector3<float>;

struct Symmetric {
    RoughVector diagonal;
    RoughVector opposite; ///< yz, zx and xy

    /// The symmetric part of the outer product of a and b.
    static LOCKSTEP_HOST_DEVICE Symmetric outer(const RoughVector& a, const RoughVector& b) {
        return {{a.x * b.x, a.y * b.y, a.z * b.z},
                0.5F * RoughVector{a.y * b.z + a.z * b.y, a.z * b.x + a.x * b.z, a.x * b.y + a.y * b.x}};
    }

    static LOCKSTEP_HOST_DEVICE Symmetric isotropic(float value) { return {{value, value, value}, {}}; }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE float trace() const { return diagonal.x + diagonal.y + diagonal.z; }

    friend LOCKSTEP_HOST_DEVICE Symmetric operator+(const Symmetric& a, const Symmetric& b) {
        return {a.diagonal + b.diagonal, a.opposite + b.opposite};
    }

    friend LOCKSTEP_HOST_DEVICE Symmetric operator*(float factor, const Symmetric& a) {
        return {factor * a.diagonal, factor * a.opposite};
    }

    friend LOCKSTEP_HOST_DEVICE RoughVector operator*(const Symmetric& a, const RoughVector& b) {
        return {dot({a.diagonal.x, a.opposite.z, a.opposite.y}, b), dot({a.opposite.z, a.diagonal.y, a.opposite.x}, b),
                dot({a.opposite.y, a.opposite.x, a.diagonal.z}, b)};
    }
};

/// What elements add to a node when the masses are rebuilt. The last three give the scales of the tests for a stop.
struct Weight {
    Symmetric bound;
    float elastic = 0; ///< the trace of the elastic part of `bound`
    float pressure_force = 0;
    float largest_force = 0; ///< of a line

    friend LOCKSTEP_HOST_DEVICE Weight operator+(const Weight& a, const Weight& b) {
        return {a.bound + b.bound, a.elastic + b.elastic, a.pressure_force + b.pressure_force,
                a.largest_force > b.largest_force ? a.largest_force : b.largest_force};
    }
};

/// It is the same at both ends.
LOCKSTEP_HOST_DEVICE Weight line_weight(const Line& line, const Vector& span) {
    const double length = norm(span);
    const RoughVector axis = ((length > 0 ? 1 / length : 0) * span).as<float>();
    const auto elastic = float(2 * line.stiffness);
    const auto geometric = float(2 * maths::abs(line.force_per_length(length)));
    return {elastic * Symmetric::outer(axis, axis) + Symmetric::isotropic(geometric), elastic, 0,
            float(maths::abs(line.force_at(length)))};
}

/// The elastic part takes the fabric as taut, since it may become so before the next rebuild.
LOCKSTEP_HOST_DEVICE std::array<Weight, 3> triangle_weights(const Fabric& fabric, const Gradients& gradients,
                                                            const Sides& sides, const Stretch& stretch,
                                                            const Stress& stress, const Air& air) {
    const RoughVector warp = stretch.warp.as<float>();
    const RoughVector weft = stretch.weft.as<float>();
    const Symmetric of_warp = Symmetric::outer(warp, warp);
    const Symmetric of_weft = Symmetric::outer(weft, weft);
    const Symmetric of_both = Symmetric::outer(warp, weft);
    const Vector area_vector = sides.area();
    const double area = norm(area_vector);
    const RoughVector normal = ((area > 0 ? 1 / area : 0) * area_vector).as<float>();
    const Symmetric of_air = float(air.stiffness * area * (1.0 / 3)) * Symmetric::outer(normal, normal);
    const auto pressure_force = float(maths::abs(air.pressure) * area * (1.0 / 3));
    const double thrice_area = 3 * gradients.area();

    const auto at_corner = [&](double along, double across) {
        const auto along_squared = float(thrice_area * along * along);
        const auto across_squared = float(thrice_area * across * across);
        const auto product = float(2 * thrice_area * along * across);
        const Symmetric elastic =
            (float(fabric.warp) * along_squared + float(fabric.shear) * across_squared) * of_warp +
            (float(fabric.weft) * across_squared + float(fabric.shear) * along_squared) * of_weft +
            float(fabric.coupling + fabric.shear) * product * of_both;
        const float geometric = maths::abs(float(stress.warp) * along_squared + float(stress.weft) * across_squared +
                                           float(stress.shear) * product);
        return Weight{elastic + Symmetric::isotropic(geometric) + of_air, elastic.trace(), pressure_force, 0};
    };
    return {at_corner(-gradients.second_warp - gradients.third_warp, -gradients.second_weft - gradients.third_weft),
            at_corner(gradients.second_warp, gradients.second_weft),
            at_corner(gradients.third_warp, gradients.third_weft)};
}

/// The components of a node that supports hold, as the bits 1, 2 and 4.
struct Held {
    int axes = 0;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool has(int axis) const { return ((axes >> axis) & 1) != 0; }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool is_whole() const { return axes == 7; }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Vector free_part(const Vector& a) const {
        return {has(0) ? 0 : a.x, has(1) ? 0 : a.y, has(2) ? 0 : a.z};
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Vector held_part(const Vector& a) const { return a - free_part(a); }
};

/// On the free components, and zero on the others. A share of the elastic stiffness is added in every direction, so
/// that a flat or slack structure has mass across itself.
LOCKSTEP_HOST_DEVICE Symmetric inverse_mass(const Weight& weight, const Held& held) {
    constexpr double mass_per_stiffness = 0.3; // a quarter is the limit of stability
    constexpr float share_across = 0.01F;
    const Symmetric sum = weight.bound + Symmetric::isotropic(share_across * weight.elastic);
    const Vector free = held.free_part({1, 1, 1});
    const Vector diagonal = held.free_part(sum.diagonal.as<double>()) + held.held_part({1, 1, 1});
    const double yz = sum.opposite.x * free.y * free.z;
    const double zx = sum.opposite.y * free.z * free.x;
    const double xy = sum.opposite.z * free.x * free.y;
    const Vector minors{diagonal.y * diagonal.z - yz * yz, diagonal.z * diagonal.x - zx * zx,
                        diagonal.x * diagonal.y - xy * xy};
    const Vector cofactors{zx * xy - diagonal.x * yz, xy * yz - diagonal.y * zx, yz * zx - diagonal.z * xy};
    const double determinant = diagonal.x * minors.x + xy * cofactors.z + zx * cofactors.y;
    const double factor = determinant > 0 ? 1 / (mass_per_stiffness * determinant) : 0;
    return {(factor * held.free_part(minors)).as<float>(), (factor * cofactors).as<float>()};
}

} // namespace lockstep::relaxation
