#include "physics/josephson/setup/time_step.hpp"

#include <fmt/core.h>

namespace lockstep::josephson {
namespace {

/// A junction on a ramp has switched by the critical current, so how far the ramp would go after that does not count.
double largest_bias(const Point& point, double length) {
    double largest = std::abs(point.bias);
    for (const double current : point.currents) {
        largest = std::max(largest, std::abs(current));
    }
    if (point.ramp == 0) {
        return largest;
    }
    if (!point.is(Experiment::Type::retrapping)) {
        return std::max(largest, point.washboard.stiffest());
    }
    return point.bias * point.ramp < 0 ? largest : std::abs(point.bias + point.ramp * length);
}

double automatic_step(const Point& point, const Demands& demands) {
    const double stiffest = point.washboard.stiffest();
    if (!point.inertia) {
        return maths::min(0.1 / (stiffest + demands.current), 0.01 / point.temperature, demands.longest_step);
    }
    double step = maths::min(0.25 / std::sqrt(stiffest), 1 / point.damping, demands.longest_step);
    if (point.task() == Task::iv || point.task() == Task::voltage_stop) {
        step = std::min(step, 0.5 / top_speed(point, demands));
    }
    if (const auto& gap = point.settings.junction.gap) {
        step = std::min(step, gap->width / (4 * point.damping * gap->voltage));
    }
    return step;
}

} // namespace

Demands demands_of(const Point& point, double length, Waveforms& waveforms, Complaints& complaints) {
    Demands demands{largest_bias(point, length)};
    for (const auto& signal : point.settings.signals) {
        complaints.reading.attempt("model.signals." + signal.name, [&] {
            const SignalScale scale = waveforms.scale_of(signal.value, point, length);
            demands = {demands.current + scale.peak, std::min(demands.longest_step, scale.longest_step)};
        });
    }
    for (const auto& [name, source] : point.settings.noise) {
        if (source.type == NoiseSettings::Type::coloured) {
            demands = {demands.current + 3 * source.deviation / point.scales.current,
                       std::min(demands.longest_step, source.correlation_time / point.scales.time / 8)};
        }
    }
    if (!(demands.current < 1e9)) {
        complaints.error("model", fmt::format("the current reaches {:.3g} times the critical one", demands.current),
                         "check the prefixes of the units");
    }
    return demands;
}

double top_speed(const Point& point, const Demands& demands) {
    const auto& gap = point.settings.junction.gap;
    return std::max(demands.current / point.damping, gap ? gap->voltage / point.scales.voltage : 0);
}

double choose_step(const Point& point, const Demands& demands, std::optional<double> asked, Complaints& complaints) {
    const double automatic = automatic_step(point, demands);
    const double step = asked ? *asked / point.scales.time : automatic;
    const auto shown = [&](double time) { return readable(time * point.scales.time, point.settings.units().time, 3); };
    if (const double longest = 1 / std::sqrt(point.washboard.stiffest()); step > longest * (1 + 1e-12)) {
        complaints.error("time.step",
                         fmt::format("it must be at most {}, or the junction's own motion is lost", shown(longest)),
                         "auto gives " + shown(automatic));
    } else if (step > 2.01 * automatic) {
        complaints.warn("time.step",
                        fmt::format("it is over twice the automatic step of {}, and the error grows with its square",
                                    shown(automatic)));
    }
    if (const SignalSettings* sine = point.settings.only_sine(); sine != nullptr && point.task() == Task::iv) {
        const double period = 1 / (sine->frequency * point.scales.time);
        return period / std::ceil(period / step * (1 - 1e-12));
    }
    return step;
}

} // namespace lockstep::josephson
