#pragma once

#include "engine/model/schedule.hpp"

namespace lockstep::waves {

struct ClockRules {
    double spacing = 0;
    double cfl = 0;
    double fixed_step = 0; ///< 0 for the stable one
    double averages_from = 0;
    Span sample_every;
};

/// What the clock needs to know of all cells together.
struct Totals {
    double depth;   ///< the sum
    double fastest; ///< signal; infinite if a value is not finite
};

LOCKSTEP_HOST_DEVICE Totals combined(const Totals& a, const Totals& b) {
    return {a.depth + b.depth, maths::max(a.fastest, b.fastest)};
}

/// The time and the step. It lives on the back end, so that a batch of steps needs no word from the host.
struct Clock {
    Instant now;
    double previous_time = 0;
    double next_time = 0; ///< at the end of the coming step
    double step = 0;      ///< the coming one
    double volume = 0;
    double averaged_time = 0;
    double first_fastest = 0;
    double greatest_courant = 0;

    // Of the batch.
    Span pause;          ///< where the host has work to do
    bool paused = false; ///< the rest of the batch does nothing
    bool diverged = false;
    int samples = 0;
    bool sample_due = false;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool is_averaging(const ClockRules& rules) const {
        return next_time > rules.averages_from;
    }

    /// Sets the coming step from the state that there is now.
    LOCKSTEP_HOST_DEVICE void plan_step(const Totals& totals, const ClockRules& rules) {
        constexpr double greatest_shrinkage = 1000;
        first_fastest = now.steps == 0 ? totals.fastest : first_fastest;
        diverged = !(totals.fastest > 0 && totals.fastest < greatest_shrinkage * first_fastest);
        volume = totals.depth * rules.spacing * rules.spacing;
        const bool fixed = rules.fixed_step > 0;
        step = fixed ? rules.fixed_step : rules.cfl * rules.spacing / totals.fastest;
        next_time = fixed ? double(now.steps + 1) * step : now.time + step;
        greatest_courant = maths::max(greatest_courant, step * totals.fastest / rules.spacing);
    }

    /// Ends a step, unless the batch is paused.
    LOCKSTEP_HOST_DEVICE void tick(const Totals& totals, const ClockRules& rules) {
        sample_due = false;
        if (paused) {
            return;
        }
        averaged_time += is_averaging(rules) ? step : 0;
        previous_time = now.time;
        now = {next_time, now.steps + 1};
        plan_step(totals, rules);
        sample_due = rules.sample_every.recurs(previous_time, now);
        samples += sample_due ? 1 : 0;
        paused = diverged || pause.is_reached(now);
    }
};

} // namespace lockstep::waves
