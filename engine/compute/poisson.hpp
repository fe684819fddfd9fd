#pragma once

#include "engine/compute/philox.hpp"
#include "engine/compute/portable_maths.hpp"

namespace lockstep {

/// The logarithm of the chance of `count` events where `mean` are expected, by Stirling's series. No large terms
/// cancel, however large the mean.
LOCKSTEP_HOST_DEVICE double log_poisson_chance(double count, double mean) {
    using maths::portable::log;
    if (count == 0) {
        return -mean;
    }
    const double inverse = 1 / count;
    const double correction = inverse * (1.0 / 12 - inverse * inverse * (1.0 / 360 - inverse * inverse / 1260));
    return count * log(mean * inverse) + (count - mean) - log(2 * maths::pi * count) / 2 - correction;
}

/// A Poisson number of any mean, with the same bits on every back end; NaN if the mean is negative or not finite. The
/// first word of the counter counts the tries. A small mean inverts the distribution, and a large one takes Hoermann's
/// transformed rejection (1993).
LOCKSTEP_OUT_OF_LINE double draw_poisson(double mean, std::array<std::uint32_t, 3> item, std::uint64_t key) {
    if (!(mean >= 0 && maths::is_finite(mean))) {
        return maths::not_a_number;
    }
    if (mean < 10) {
        double left = unit_interval(philox({0, item[0], item[1], item[2]}, key)[0]);
        double count = 0;
        double chance = maths::portable::exp(-mean);
        while (left > chance) {
            left -= chance;
            chance *= mean / ++count;
        }
        return count;
    }
    const double b = 0.931 + 2.53 * maths::sqrt(mean);
    const double a = -0.059 + 0.02483 * b;
    for (std::uint32_t attempt = 0;; ++attempt) {
        const PhiloxWords words = philox({attempt, item[0], item[1], item[2]}, key);
        const double along = unit_interval(words[0]) - 0.5;
        const double height = unit_interval(words[1]);
        const double from_edge = 0.5 - maths::abs(along);
        const double count = maths::floor((2 * a / from_edge + b) * along + mean + 0.43);
        if (from_edge >= 0.07 && height <= 0.9277 - 3.6224 / (b - 2)) {
            return count;
        }
        const double hat = (1.1239 + 1.1328 / (b - 3.4)) / (a / (from_edge * from_edge) + b);
        if (count >= 0 && maths::portable::log(height * hat) <= log_poisson_chance(count, mean)) {
            return count;
        }
    }
}

} // namespace lockstep
