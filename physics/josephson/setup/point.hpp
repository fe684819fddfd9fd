#pragma once

#include "physics/josephson/method/work.hpp"
#include "physics/josephson/setup/washboard.hpp"

namespace lockstep::josephson {

/// What one normalised unit is in the scenario's units.
struct Scales {
    double time = 1;
    double current = 1;
    double voltage = 1;
};

/// One point of a scan, in normalised units.
struct Point {
    /// It keeps a reference to the settings.
    explicit Point(const Settings& given);

    const Settings& settings;
    Scales scales;
    Washboard washboard;
    bool inertia;
    double damping = 1;     ///< g
    double temperature = 0; ///< theta
    double bias = 0;        ///< at the start
    double ramp = 0;
    std::vector<double> currents; ///< of an I-V curve
    std::optional<Well> well;     ///< in which it starts
    bool is_random = false;
    std::int64_t trajectories = 1;

    // What `prepare` adds.
    double step = 0;
    std::int64_t end = never;
    Stretch ensembles;

    [[nodiscard]] bool is(Experiment::Type type) const { return settings.is(type); }
    [[nodiscard]] Task task() const;

    /// g at a speed, which differs from `damping` under a gap.
    [[nodiscard]] double damping_at(double speed) const;

    /// The speed at which the resistor takes all of a bias.
    [[nodiscard]] double running_speed(double current) const;

    [[nodiscard]] double discard() const;
    [[nodiscard]] double settle() const;
    [[nodiscard]] double average() const;

    /// How many currents an I-V trajectory goes through.
    [[nodiscard]] std::size_t currents_in_turn() const { return settings.experiment.up_down ? 2 * currents.size() : 1; }

    [[nodiscard]] double time_at(double steps) const { return steps * step * scales.time; }
    [[nodiscard]] double bias_at(double steps) const { return (bias + ramp * step * steps) * scales.current; }
};

} // namespace lockstep::josephson
