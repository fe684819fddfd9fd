#pragma once

#include "engine/compute/maths.hpp"

#include <cstdint>

namespace lockstep {

/// Where a simulation stands.
struct Instant {
    double time = 0;
    std::int64_t steps = 0;
};

/// A length of run, as a time or as a number of steps. No step is ever shortened to meet one: an output, or the end,
/// falls on the first step at or past it.
struct Span {
    static constexpr std::int64_t no_steps = std::numeric_limits<std::int64_t>::max();
    static constexpr double rounding = 1e-12; ///< a time that falls short by this share has arrived

    double time = maths::infinity;
    std::int64_t steps = no_steps;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool counts_steps() const { return steps != no_steps; }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool is_reached(const Instant& now) const {
        return now.time * (1 + rounding) >= time || now.steps >= steps;
    }

    [[nodiscard]] bool is_endless() const { return !counts_steps() && time == maths::infinity; }

    /// Its length in fixed steps of length `step`, which need not be whole.
    [[nodiscard]] double in_steps(double step) const {
        return counts_steps() ? double(steps) : time / (step * (1 + rounding));
    }

    /// Whether the step that led from `previous_time` to `now` passed a multiple of this span.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool recurs(double previous_time, const Instant& now) const {
        return counts_steps() ? now.steps % steps == 0 : multiples_in(now.time) > multiples_in(previous_time);
    }

    /// The first multiple of this span that is still to come.
    [[nodiscard]] Span next_after(const Instant& now) const {
        return counts_steps() ? Span{maths::infinity, (now.steps / steps + 1) * steps}
                              : Span{(multiples_in(now.time) + 1) * time};
    }

    /// About how many steps of length `step` are left until it is reached.
    [[nodiscard]] double steps_left(const Instant& now, double step) const {
        return maths::min(std::ceil((time - now.time) / step), double(steps - now.steps));
    }

    /// About how long it is, with steps of length `step`.
    [[nodiscard]] double expected_time(double step) const { return counts_steps() ? double(steps) * step : time; }

    [[nodiscard]] double share_reached(const Instant& now) const {
        return maths::min(1.0, counts_steps() ? double(now.steps) / double(steps) : now.time / time);
    }

private:
    [[nodiscard]] LOCKSTEP_HOST_DEVICE double multiples_in(double elapsed) const {
        return maths::floor(elapsed * (1 + rounding) / time);
    }
};

/// Whichever of the two comes first.
inline Span sooner(const Span& a, const Span& b) {
    return {maths::min(a.time, b.time), maths::min(a.steps, b.steps)};
}

} // namespace lockstep
