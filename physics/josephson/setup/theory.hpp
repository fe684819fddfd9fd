#pragma once

#include "physics/josephson/setup/point.hpp"

/// What escape theory says before any step is taken. It places the nodes of forward flux, and sizes a run.
namespace lockstep::josephson {

/// The rate of transition-state theory, `sqrt(U'') exp(-barrier / theta) / 2 pi`, as its logarithm.
double log_transition_rate(const Well& well, const Barrier& barrier, double temperature);

/// The starting well as a ramp tilts it.
class TiltingWell {
public:
    /// The point needs a well, a ramp and a temperature.
    explicit TiltingWell(const Point& point);

    /// In kB T, on the side that the ramp lowers; 0 once the well has gone.
    [[nodiscard]] double barrier(double bias) const;
    [[nodiscard]] double log_rate(double bias) const;

    /// The bias at which the barrier is so many kB T, or the nearest to that.
    [[nodiscard]] double bias_of(double wanted) const;

    /// The barrier at which most junctions switch: where the rate times theta is as fast as the barrier falls.
    [[nodiscard]] double switching_barrier() const;

private:
    const Point& point_;
    double earliest_; ///< the bias at which the well appears
    double critical_;
};

/// About how long a trajectory lasts if no end cuts it short; none where theory has nothing to say.
std::optional<double> expected_lifetime(const Point& point);

} // namespace lockstep::josephson
