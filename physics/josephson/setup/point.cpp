#include "physics/josephson/setup/point.hpp"

#include "engine/compute/bisection.hpp"
#include "engine/compute/physical_constants.hpp"

#include <algorithm>

namespace lockstep::josephson {
namespace {

constexpr double reduced_flux_quantum = si::flux_quantum / (2 * maths::pi);

/// The unit of time is 1 over the plasma frequency, or over the characteristic frequency if there is no capacitance.
Scales scales_of(const JunctionSettings& junction) {
    if (!junction.is_physical()) {
        return {};
    }
    const double time = junction.has_inertia()
                            ? std::sqrt(reduced_flux_quantum * junction.capacitance / junction.critical_current)
                            : reduced_flux_quantum / (junction.critical_current * junction.resistance);
    return {time, junction.critical_current, reduced_flux_quantum / time};
}

bool has_randomness(const Settings& settings) {
    const auto is_loud = [](const auto& source) { return source.value.deviation > 0 || source.value.scale > 0; };
    const auto has_random_phase = [](const auto& signal) { return signal.value.phase.is_random(); };
    return settings.junction.temperature > 0 || std::any_of(settings.noise.begin(), settings.noise.end(), is_loud) ||
           std::any_of(settings.signals.begin(), settings.signals.end(), has_random_phase) ||
           settings.initial.phase.value_or(RandomValue()).is_random() ||
           settings.initial.voltage.value_or(RandomValue()).is_random();
}

/// The time that a value in the scenario's units stands for, or a default. With one sine it is whole periods.
double iv_time(const Point& point, const std::optional<double>& given, double otherwise) {
    const double time = given ? *given / point.scales.time : otherwise;
    const SignalSettings* sine = point.settings.only_sine();
    if (sine == nullptr) {
        return time;
    }
    const double period = 1 / (sine->frequency * point.scales.time);
    return period * std::ceil(time / period * (1 - 1e-12));
}

} // namespace

Point::Point(const Settings& given)
    : settings(given), scales(scales_of(given.junction)), washboard(given.junction.harmonics),
      inertia(given.junction.has_inertia()), is_random(has_randomness(given)),
      trajectories(given.trajectories.value_or(is_random ? 4096 : 1)) {
    const JunctionSettings& junction = given.junction;
    if (inertia) {
        damping =
            junction.is_physical() ? scales.time / (junction.resistance * junction.capacitance) : *junction.damping;
    }
    temperature = junction.temperature *
                  (junction.is_physical() ? si::boltzmann / (reduced_flux_quantum * junction.critical_current) : 1);
    for (const double current : given.experiment.currents) {
        currents.push_back(current / scales.current);
    }
    const Bias applied = given.bias.value_or(Bias());
    bias = currents.empty() ? applied.current / scales.current : currents.front();
    ramp = applied.ramp / scales.current * scales.time;
    well = washboard.well_nearest(0, bias);
    if (const auto& start = given.initial.phase; well && start && !start->is_random()) {
        well = washboard.well_holding(start->location, bias);
    }
}

Task Point::task() const {
    if (is(Experiment::Type::iv)) {
        return Task::iv;
    }
    if (settings.experiment.by_forward_flux) {
        return Task::forward_flux;
    }
    return settings.experiment.stop.type == Stop::Type::phase ? Task::phase_stop : Task::voltage_stop;
}

double Point::damping_at(double speed) const {
    const auto& gap = settings.junction.gap;
    if (!gap) {
        return damping;
    }
    const double below = damping * settings.junction.resistance / gap->subgap_resistance;
    return below + (damping - below) * std::clamp((speed * scales.voltage - gap->voltage) / gap->width + 0.5, 0.0, 1.0);
}

double Point::running_speed(double current) const {
    if (!settings.junction.gap) {
        return current / damping;
    }
    const double fastest = std::abs(current) / std::min(damping, damping_at(0));
    const auto excess = [&](double speed) { return speed * damping_at(speed) - std::abs(current); };
    return std::copysign(bisect(excess, 0, fastest), current);
}

double Point::discard() const {
    const double to_relax = std::max(inertia ? 1 / damping : 0, damping / (well ? well->curvature : 1));
    return settings.experiment.discard ? *settings.experiment.discard / scales.time : 10 * to_relax;
}

double Point::settle() const {
    const double below = damping_at(0);
    return iv_time(*this, settings.experiment.settle, 20 * std::max(inertia ? 1 / below : 0, below));
}

double Point::average() const {
    return iv_time(*this, settings.experiment.average, 2000);
}

} // namespace lockstep::josephson
