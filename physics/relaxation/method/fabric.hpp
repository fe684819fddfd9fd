#pragma once

#include "engine/compute/maths.hpp"

#include <cstdint>

/// The stress of a membrane, as a force per width along its warp and its weft.
namespace lockstep::relaxation {

struct Stress {
    double warp = 0;
    double weft = 0;
    double shear = 0;
};

/// Green's, with the shear as an engineering strain.
struct Strain {
    double warp = 0;
    double weft = 0;
    double shear = 0;
};

enum class Tautness : std::uint8_t { taut, wrinkled, slack };
enum class Wrinkling : std::uint8_t { none, isotropic, orthotropic };

/// One with no stiffness keeps its prestress, as in form finding.
struct Fabric {
    // The stiffness when it is taut.
    double warp = 0;
    double weft = 0;
    double coupling = 0;
    double shear = 0;

    // Stress is divided by these to make the two directions alike.
    Stress scale;
    Stress inverse_scale;

    // The weights in the complementary energy of the parts of a `ScaledStress`.
    double mean_weight = 0;
    double difference_weight = 0;
    double shear_weight = 0;

    Wrinkling wrinkling = Wrinkling::none;

    /// `poisson_ratio` is the shrinkage of the weft under a pull along the warp.
    static Fabric of(double warp, double weft, double shear, double poisson_ratio, Wrinkling wrinkling) {
        const double constraint = 1 / (1 - poisson_ratio * poisson_ratio * weft / warp);
        const Stress scale{std::sqrt(warp), std::sqrt(weft), std::sqrt(std::sqrt(warp * weft))};
        return {constraint * warp,
                constraint * weft,
                constraint * weft * poisson_ratio,
                shear,
                scale,
                {1 / scale.warp, 1 / scale.weft, 1 / scale.shear},
                1 - poisson_ratio * scale.weft / scale.warp,
                1 + poisson_ratio * scale.weft / scale.warp,
                scale.warp * scale.weft / (2 * shear),
                wrinkling};
    }
};

LOCKSTEP_HOST_DEVICE Stress taut_stress(const Fabric& fabric, const Stress& prestress, const Strain& strain) {
    using maths::fma;
    return {fma(fabric.warp, strain.warp, fma(fabric.coupling, strain.weft, prestress.warp)),
            fma(fabric.weft, strain.weft, fma(fabric.coupling, strain.warp, prestress.weft)),
            fma(fabric.shear, strain.shear, prestress.shear)};
}

LOCKSTEP_HOST_DEVICE bool has_compression(const Stress& stress) {
    return maths::min(stress.warp + stress.weft, stress.warp * stress.weft - stress.shear * stress.shear) < 0;
}

/// Mohr's circle of the scaled stress. The stresses with no compression form a cone round the axis of `mean`.
struct ScaledStress {
    double mean;
    double difference;
    double shear;
};

LOCKSTEP_HOST_DEVICE ScaledStress scaled(const Fabric& fabric, const Stress& stress) {
    const double warp = stress.warp * fabric.inverse_scale.warp;
    const double weft = stress.weft * fabric.inverse_scale.weft;
    return {(warp + weft) / 2, (warp - weft) / 2, stress.shear * fabric.inverse_scale.shear};
}

/// Whether the tip of the cone is its nearest point.
LOCKSTEP_HOST_DEVICE bool is_slack(const Fabric& fabric, const ScaledStress& stress) {
    const double mean = fabric.mean_weight * stress.mean;
    return -mean * maths::abs(mean) >= maths::square(fabric.difference_weight * stress.difference) +
                                           maths::square(fabric.shear_weight * stress.shear);
}

/// A point on the cone, which is a pull in one direction. The cosine and the sine are of twice its angle.
struct Pull {
    double radius;
    double cosine;
    double sine;
};

LOCKSTEP_HOST_DEVICE Pull nearest_isotropic_pull(const Fabric& fabric, const ScaledStress& stress) {
    const double radius = maths::sqrt(maths::square(stress.difference) + maths::square(stress.shear));
    const double inverse = 1 / radius;
    return {(fabric.mean_weight * stress.mean + fabric.difference_weight * radius) / 2, stress.difference * inverse,
            stress.shear * inverse};
}

/// Newton's method on 1 / hypot(cosine, sine) = 1. That is concave in the radius, so from below it never overshoots.
LOCKSTEP_HOST_DEVICE Pull nearest_orthotropic_pull(const Fabric& fabric, const ScaledStress& stress) {
    constexpr int newton_steps = 4;
    const double mean = fabric.mean_weight * stress.mean;
    const double difference = fabric.difference_weight * stress.difference;
    const double shear = fabric.shear_weight * stress.shear;
    const double cosine_slope = fabric.mean_weight + fabric.difference_weight;
    const double sine_slope = fabric.mean_weight + fabric.shear_weight;
    double radius = maths::max(0.0, stress.mean, (mean + maths::abs(difference)) / cosine_slope,
                               (mean + maths::abs(shear)) / sine_slope);
    Pull pull{};
    LOCKSTEP_UNROLL
    for (int step = 0; step <= newton_steps; ++step) {
        const double under_cosine = maths::fma(cosine_slope, radius, -mean);
        const double under_sine = maths::fma(sine_slope, radius, -mean);
        const double inverse = 1 / (under_cosine * under_sine);
        pull = {radius, difference * under_sine * inverse, shear * under_cosine * inverse};
        const double cosine_squared = maths::square(pull.cosine);
        const double sine_squared = maths::square(pull.sine);
        const double sum = cosine_squared + sine_squared;
        const double slope = cosine_squared * cosine_slope * under_sine + sine_squared * sine_slope * under_cosine;
        radius += sum * (maths::sqrt(sum) - 1) / (slope * inverse);
    }
    return pull;
}

/// Tension-field theory: the nearest stress with no compression, in the norm of complementary energy. It has no branch,
/// so that a CPU can do several at once.
template <Wrinkling Kind>
LOCKSTEP_HOST_DEVICE Stress relieved(const Fabric& fabric, const Stress& compressed) {
    const ScaledStress stress = scaled(fabric, compressed);
    const Pull pull = Kind == Wrinkling::isotropic ? nearest_isotropic_pull(fabric, stress)
                                                   : nearest_orthotropic_pull(fabric, stress);
    const bool slack = is_slack(fabric, stress);
    return {slack ? 0 : fabric.scale.warp * pull.radius * (1 + pull.cosine),
            slack ? 0 : fabric.scale.weft * pull.radius * (1 - pull.cosine),
            slack ? 0 : fabric.scale.shear * pull.radius * pull.sine};
}

/// What the fabric carries of the stress that it would have if it stayed taut.
LOCKSTEP_HOST_DEVICE Stress carried(const Fabric& fabric, const Stress& stress) {
    if (!has_compression(stress) || fabric.wrinkling == Wrinkling::none) {
        return stress;
    }
    return fabric.wrinkling == Wrinkling::isotropic ? relieved<Wrinkling::isotropic>(fabric, stress)
                                                    : relieved<Wrinkling::orthotropic>(fabric, stress);
}

/// Of the same stress. A compression within the rounding of a strain is none.
inline Tautness tautness_of(const Fabric& fabric, const Stress& stress) {
    constexpr double rounding = 1e-11;
    const Stress eased{stress.warp + rounding * fabric.warp, stress.weft + rounding * fabric.weft, stress.shear};
    if (fabric.wrinkling == Wrinkling::none || !has_compression(eased)) {
        return Tautness::taut;
    }
    return is_slack(fabric, scaled(fabric, stress)) ? Tautness::slack : Tautness::wrinkled;
}

} // namespace lockstep::relaxation
