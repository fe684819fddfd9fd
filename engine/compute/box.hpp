#pragma once

#include "engine/compute/vector3.hpp"

namespace lockstep {

/// A box along the axes. It starts empty.
struct Box {
    Vector3<double> low{maths::infinity, maths::infinity, maths::infinity};
    Vector3<double> high = -low;

    LOCKSTEP_HOST_DEVICE void take(const Vector3<double>& point) {
        low = {maths::min(low.x, point.x), maths::min(low.y, point.y), maths::min(low.z, point.z)};
        high = {maths::max(high.x, point.x), maths::max(high.y, point.y), maths::max(high.z, point.z)};
    }

    /// With a ball of this radius.
    LOCKSTEP_HOST_DEVICE void take(const Vector3<double>& centre, double radius) {
        take(centre - Vector3<double>{radius, radius, radius});
        take(centre + Vector3<double>{radius, radius, radius});
    }

    LOCKSTEP_HOST_DEVICE void take_box(const Box& other) {
        if (!other.is_empty()) {
            take(other.low);
            take(other.high);
        }
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool holds(const Vector3<double>& point, double margin = 0) const {
        return point.x >= low.x - margin && point.x <= high.x + margin && point.y >= low.y - margin &&
               point.y <= high.y + margin && point.z >= low.z - margin && point.z <= high.z + margin;
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool is_empty() const { return low.x > high.x; }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Vector3<double> middle() const { return 0.5 * (low + high); }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Vector3<double> sides() const { return high - low; }
    [[nodiscard]] double longest_side() const { return maths::max(sides().x, sides().y, sides().z); }

    /// One of eight.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Vector3<double> corner(int number) const {
        return {(number & 1) != 0 ? high.x : low.x, (number & 2) != 0 ? high.y : low.y,
                (number & 4) != 0 ? high.z : low.z};
    }
};

} // namespace lockstep
