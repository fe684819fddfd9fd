#pragma once

#include "engine/compute/philox.hpp"
#include "engine/compute/portable_maths.hpp"

namespace lockstep {

/// A number that is drawn anew for each item.
struct RandomValue {
    enum class Law : std::uint8_t { constant, uniform, normal, lognormal };

    Law law = Law::constant;
    double location = 0; ///< the constant, the low end, the mean, or the mean of the logarithm
    double scale = 0;    ///< the width, the standard deviation, or that of the logarithm
    double min = -maths::infinity;
    double max = maths::infinity;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool is_random() const { return law != Law::constant; }
};

/// Draws until the value is within its bounds, with the same bits on every back end. The first word of the counter
/// counts the tries, and the other three name the item. The scenario reader refuses bounds that few draws would meet.
LOCKSTEP_HOST_DEVICE double draw(const RandomValue& value, std::array<std::uint32_t, 3> item, const PhiloxKey& key) {
    using Law = RandomValue::Law;
    using maths::portable::phasor;
    if (!value.is_random()) {
        return value.location;
    }
    for (std::uint32_t attempt = 0;; ++attempt) {
        const PhiloxWords words = philox({attempt, item[0], item[1], item[2]}, key);
        double standard = unit_interval(words[0]);
        if (value.law != Law::uniform) { // Box and Muller's transform
            standard = std::sqrt(-2 * maths::portable::log(standard)) * phasor(unit_interval(words[1])).cos;
        }
        const double scaled = value.location + value.scale * standard;
        const double drawn = value.law == Law::lognormal ? maths::portable::exp(scaled) : scaled;
        if (drawn >= value.min && drawn <= value.max) {
            return drawn;
        }
    }
}

} // namespace lockstep
