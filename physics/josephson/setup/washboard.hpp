#pragma once

#include "physics/josephson/method/junction.hpp"
#include "physics/josephson/settings.hpp"

namespace lockstep::josephson {

struct Barrier {
    double top = 0; ///< its phase
    double height = 0;
};

/// A minimum of the potential, and the barriers on its two sides.
struct Well {
    double minimum = 0;
    double curvature = 0;
    Barrier backward;
    Barrier forward;

    [[nodiscard]] const Barrier& lower() const { return backward.height < forward.height ? backward : forward; }
    [[nodiscard]] const Barrier& higher() const { return backward.height < forward.height ? forward : backward; }

    /// The barrier that a bias which moves in this direction lowers.
    [[nodiscard]] const Barrier& towards(double direction) const { return direction > 0 ? forward : backward; }
};

/// The shape of the potential `U = integral of f(phase) - bias phase`, on the host.
class Washboard {
public:
    explicit Washboard(const std::vector<Named<HarmonicSettings>>& terms = {});

    [[nodiscard]] const Harmonics<double>& harmonics() const { return harmonics_; }
    [[nodiscard]] bool has_harmonics() const { return stiffest_ > 1; }

    /// K, a bound on the slope of the supercurrent, and on its size.
    [[nodiscard]] double stiffest() const { return stiffest_; }

    [[nodiscard]] double potential(double phase, double bias) const;

    /// None if the bias is too large for any minimum.
    [[nodiscard]] std::optional<Well> well_nearest(double phase, double bias) const;

    /// The one between whose barriers a phase lies.
    [[nodiscard]] std::optional<Well> well_holding(double phase, double bias) const;

    /// The bias at which a well vanishes, as the bias moves in this direction.
    [[nodiscard]] double critical_bias(const Well& well, double direction) const;

    /// The same well at another bias, or none if it has vanished there.
    [[nodiscard]] std::optional<Well> followed(const Well& well, double bias) const;

private:
    /// Those within a period and more of a phase, from left to right.
    [[nodiscard]] std::vector<Well> wells_round(double phase, double bias) const;

    [[nodiscard]] double current(double phase) const;
    [[nodiscard]] double slope(double phase) const;
    [[nodiscard]] std::array<double, 2> branch_of(double phase) const;

    Harmonics<double> harmonics_{};
    double stiffest_ = 1;
    std::vector<double> turning_points_; ///< of the supercurrent, over one period and the first of the next
};

} // namespace lockstep::josephson
