#include "physics/josephson/setup/theory.hpp"

#include "engine/compute/bisection.hpp"

namespace lockstep::josephson {
namespace {

/// Kramers' factors for strong and for weak damping, joined so that the rate is good to a factor of two.
double transmission(const Point& point, const Well& well) {
    const double frequency = std::sqrt(well.curvature);
    if (!point.inertia) {
        return frequency;
    }
    const double damping = point.damping_at(0);
    const double half_ratio = damping / (2 * frequency);
    const double loss_per_swing =
        7.2 * damping * well.lower().height / (frequency * point.temperature); // in a cubic well
    return loss_per_swing / (1 + loss_per_swing) / (std::hypot(1, half_ratio) + half_ratio);
}

std::optional<double> escape_time(const Point& point) {
    if (!point.well) {
        return 2 * maths::pi * std::max(1.0, point.damping);
    }
    if (point.ramp != 0) {
        const double critical = point.washboard.critical_bias(*point.well, point.ramp);
        const double switching =
            point.temperature > 0 ? TiltingWell(point).bias_of(TiltingWell(point).switching_barrier()) : critical;
        return std::max((switching - point.bias) / point.ramp, (critical - point.bias) / point.ramp / 100);
    }
    if (point.temperature == 0) {
        return std::nullopt;
    }
    const Well& well = *point.well;
    return std::exp(-log_transition_rate(well, well.lower(), point.temperature)) / transmission(point, well);
}

} // namespace

double log_transition_rate(const Well& well, const Barrier& barrier, double temperature) {
    return std::log(std::sqrt(well.curvature) / (2 * maths::pi)) - barrier.height / temperature;
}

TiltingWell::TiltingWell(const Point& point)
    : point_(point), earliest_(point.washboard.critical_bias(*point.well, -point.ramp)),
      critical_(point.washboard.critical_bias(*point.well, point.ramp)) {
    earliest_ += 1e-9 * (critical_ - earliest_);
}

double TiltingWell::barrier(double bias) const {
    const auto well = point_.washboard.followed(*point_.well, bias);
    return well ? well->towards(point_.ramp).height / point_.temperature : 0;
}

double TiltingWell::log_rate(double bias) const {
    const auto well = point_.washboard.followed(*point_.well, bias);
    return well ? log_transition_rate(*well, well->towards(point_.ramp), point_.temperature) : 0;
}

double TiltingWell::bias_of(double wanted) const {
    return bisect([&](double bias) { return barrier(bias) - wanted; }, critical_, earliest_, 44);
}

double TiltingWell::switching_barrier() const {
    const auto log_excess = [&](double bias) {
        const auto well = point_.washboard.followed(*point_.well, bias);
        const double fall = well ? std::abs((well->towards(point_.ramp).top - well->minimum) * point_.ramp) : 1e-300;
        return log_rate(bias) + std::log(point_.temperature / fall);
    };
    return barrier(bisect(log_excess, critical_, earliest_, 30));
}

std::optional<double> expected_lifetime(const Point& point) {
    if (point.is(Experiment::Type::iv)) {
        return double(point.currents_in_turn()) * (point.settle() + point.average());
    }
    if (point.is(Experiment::Type::retrapping)) {
        return point.bias * point.ramp < 0 ? std::optional(-point.bias / point.ramp) : std::nullopt;
    }
    return escape_time(point);
}

} // namespace lockstep::josephson
