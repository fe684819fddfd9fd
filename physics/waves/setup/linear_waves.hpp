#pragma once

#include "physics/waves/method/cell.hpp"

namespace lockstep::waves {

/// Small waves in still water, by the model's own dispersion relation and not by Airy's:
///
///     omega^2 = g d k^2 (1 + (alpha - 1) (kd)^2 / 3) / (1 + alpha (kd)^2 / 3)
struct LinearWaves {
    double depth;
    double alpha;
    bool dispersive;

    /// Infinite above the highest frequency that the equations carry, which exists when alpha is 1.
    [[nodiscard]] double wavenumber(double omega) const {
        const double scaled = omega * omega * depth / gravity<double>;
        if (!dispersive) {
            return std::sqrt(scaled) / depth;
        }
        // The positive root of a quadratic in (kd)^2, in the form that stays accurate for long waves.
        const double linear = 1 - alpha * scaled / 3;
        const double denominator = linear + std::sqrt(linear * linear + 4 * (alpha - 1) / 3 * scaled);
        return denominator > 0 ? std::sqrt(2 * scaled / denominator) / depth : maths::infinity;
    }

    [[nodiscard]] double group_speed(double k) const {
        const double term = dispersive ? maths::square(k * depth) / 3 : 0;
        const double above = 1 + (alpha - 1) * term;
        const double below = 1 + alpha * term;
        return std::sqrt(gravity<double> * depth * above / below) * (1 - term / (above * below));
    }
};

} // namespace lockstep::waves
