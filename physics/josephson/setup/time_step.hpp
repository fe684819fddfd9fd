#pragma once

#include "physics/josephson/setup/checks.hpp"
#include "physics/josephson/setup/waveforms.hpp"

namespace lockstep::josephson {

/// What drives a junction at the most, in normalised units.
struct Demands {
    double current = 0;                    ///< J: bias, signals and three deviations of coloured noise
    double longest_step = maths::infinity; ///< that follows the signals and the noise
};

/// `length` is that of the run, and may be infinite.
Demands demands_of(const Point& point, double length, Waveforms& waveforms, Complaints& complaints);

/// The speed of a running junction at the most.
double top_speed(const Point& point, const Demands& demands);

/// The automatic step, or the one that was asked for in the scenario's unit.
double choose_step(const Point& point, const Demands& demands, std::optional<double> asked, Complaints& complaints);

} // namespace lockstep::josephson
