#pragma once

#include "engine/compute/maths.hpp"
#include "engine/compute/philox.hpp"

namespace lockstep {

/// A number that is drawn anew for each item.
struct RandomValue {
    enum class Law : std::uint8_t { constant, uniform, normal, lognormal };

    Law law = Law::constant;
    double location = 0; ///< the constant, the low end, the mean, or the mean of the logarithm
    double scale = 0;    ///< the width, the standard deviation, or that of the logarithm
    double min = -maths::infinity;
    double max = maths::infinity;
};

/// Draws until the value is within its bounds. The first three words of the counter name the item, and the fourth
/// counts the tries. The scenario reader refuses bounds that few draws would meet.
LOCKSTEP_HOST_DEVICE double draw(const RandomValue& value, std::array<std::uint32_t, 3> item, std::uint64_t seed) {
    using Law = RandomValue::Law;
    if (value.law == Law::constant) {
        return value.location;
    }
    for (std::uint32_t attempt = 0;; ++attempt) {
        const PhiloxWords words = philox({item[0], item[1], item[2], attempt}, seed);
        double standard = unit_interval(words[0]);
        if (value.law != Law::uniform) { // Box and Muller's transform
            standard = std::sqrt(-2 * std::log(standard)) * std::cos(2 * maths::pi * unit_interval(words[1]));
        }
        const double scaled = value.location + value.scale * standard;
        const double drawn = value.law == Law::lognormal ? std::exp(scaled) : scaled;
        if (drawn >= value.min && drawn <= value.max) {
            return drawn;
        }
    }
}

} // namespace lockstep
