#include "physics/josephson/setup/checks.hpp"

#include "engine/compute/physical_constants.hpp"
#include "engine/scenario/text.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace lockstep::josephson {
namespace {

using Kind = Experiment::Type;

void check_junction(const Point& point, Complaints& complaints) {
    const auto& gap = point.settings.junction.gap;
    if (gap && !point.inertia) {
        complaints.error("model.junction.gap", "a gap needs a capacitance above 0");
    } else if (gap && gap->width > 2 * gap->voltage) {
        complaints.error("model.junction.gap.width", "the rise would start under zero volts",
                         "make it at most twice the voltage");
    }
    constexpr double largest = 1e9;
    const double current = std::max(std::abs(point.bias), std::abs(point.ramp));
    if (!(point.damping > 1 / largest && point.damping < largest && point.temperature < largest && current < largest)) {
        complaints.error(
            "model.junction",
            fmt::format("in normalised units g is {:.3g}, theta {:.3g} and the bias {:.3g}, which no junction has",
                        point.damping, point.temperature, point.bias),
            "check the prefixes of the units");
    }
    if (!point.inertia && point.settings.initial.voltage) {
        complaints.warn("model.initial.voltage",
                        "an overdamped junction has no voltage of its own, so this is not used");
    }
}

void check_drive(const Settings& settings, Complaints& complaints) {
    int random_phases = 0;
    for (const auto& [name, signal] : settings.signals) {
        const std::string path = "model.signals." + name;
        if (signal.type == SignalSettings::Type::photon && !settings.junction.is_physical()) {
            complaints.error(path + ".type", "a photon needs a physical junction");
        }
        if (signal.from && signal.to && *signal.to <= *signal.from) {
            complaints.error(path + ".to", "it must be after from");
        }
        if (signal.phase.is_random() && ++random_phases == most_random_phases + 1) {
            complaints.error(path, fmt::format("at most {} signals may have a random phase", most_random_phases));
        }
    }
    for (const auto& [name, source] : settings.noise) {
        if (source.type == NoiseSettings::Type::levy && settings.junction.is_physical()) {
            complaints.error("model.noise." + name + ".type", "Levy noise needs a normalised junction");
        }
    }
    if (settings.noise.size() > most_noise_sources) {
        complaints.error("model.noise", fmt::format("there are {} sources, and the limit is {}", settings.noise.size(),
                                                    most_noise_sources));
    }
}

void check_experiment(const Point& point, Complaints& complaints) {
    const Settings& settings = point.settings;
    if (point.is(Kind::iv) && settings.bias && (settings.bias->current != 0 || settings.bias->ramp != 0)) {
        complaints.error("model.bias", "an I-V curve takes its biases from experiment.currents", "leave out bias");
    }
    const std::vector<std::string> names = names_in(settings.signals);
    if (point.is(Kind::detection) && std::count(names.begin(), names.end(), settings.experiment.signal) == 0) {
        complaints.error("model.experiment.signal", "there is no signal " + in_quotes(settings.experiment.signal),
                         names.empty() ? "add it under model.signals" : suggestion(settings.experiment.signal, names));
    }
    const double siblings = point.task() == Task::forward_flux ? 5
                            : settings.experiment.up_down      ? 1
                                                               : double(point.currents.size());
    if (double(point.trajectories) * siblings > 0x1p32) {
        complaints.error("model.trajectories",
                         "a point has at most 2^32 trajectories, over all its currents or ramp nodes");
    }
}

bool has_noise(const Point& point) {
    const auto is_loud = [](const auto& source) { return source.value.deviation > 0 || source.value.scale > 0; };
    return point.temperature > 0 || std::any_of(point.settings.noise.begin(), point.settings.noise.end(), is_loud);
}

void check_that_it_ends(const Point& point, Complaints& complaints) {
    if (point.is(Kind::retrapping) && point.ramp != 0 && point.bias * point.ramp >= 0) {
        complaints.error("model.bias.ramp", "the bias moves away from zero, so the run may never end",
                         "reverse the ramp, or give time.end");
    }
    const bool slides_to_stop = point.task() == Task::phase_stop && point.settings.signals.empty() &&
                                !point.washboard.well_nearest(0, point.bias * (1 - 1e-9));
    if (!has_noise(point) && point.ramp == 0 && !slides_to_stop) {
        complaints.error("time.end", "with no noise, no ramp and no end, the run may never end", "give time.end");
    }
}

} // namespace

void check_settings(const Point& point, bool has_end, Complaints& complaints) {
    check_junction(point, complaints);
    check_drive(point.settings, complaints);
    check_experiment(point, complaints);
    if (!has_end && !point.is(Kind::iv) && !point.is(Kind::detection) && point.task() != Task::forward_flux) {
        check_that_it_ends(point, complaints);
    }
}

double crossover_temperature(const Point& point) {
    if (!point.settings.junction.is_physical() || !point.inertia || !point.well) {
        return maths::not_a_number;
    }
    return si::planck * std::sqrt(point.well->curvature) /
           (point.scales.time * maths::square(2 * maths::pi) * si::boltzmann);
}

void warn_of_regime(const Point& point, Complaints& complaints) {
    const double kelvin = point.settings.junction.temperature;
    if (kelvin > 0 && kelvin < crossover_temperature(point)) {
        complaints.warn("model.junction.temperature",
                        fmt::format("it is under the crossover temperature of {:.3g} K, where a real junction tunnels; "
                                    "this model is classical",
                                    crossover_temperature(point)));
    }
    const double barrier = point.well ? point.well->lower().height / point.temperature : 0;
    if (point.ramp != 0 && !point.is(Kind::retrapping) && barrier < 10) {
        complaints.warn(
            "model.bias",
            fmt::format("the ramp starts at a barrier of {:.2g} kB T, under 10, so the switching depends on "
                        "where it starts; start at a lower bias",
                        barrier));
    }
    const bool counts_rate = point.is(Kind::escape) && point.ramp == 0 && point.task() != Task::forward_flux;
    if (counts_rate && point.settings.junction.gap && !point.settings.experiment.discard &&
        point.discard() < 5 / point.damping_at(0)) {
        complaints.warn("model.experiment.discard",
                        fmt::format("by default it goes by the resistance above the gap, but in its well the junction "
                                    "takes {} to relax, so rate may be too low; give ten times that",
                                    readable(point.scales.time / point.damping_at(0), units::time, 2)));
    }
    if (point.is_random && point.trajectories == 1) {
        complaints.warn("model.trajectories", "one noisy trajectory has no error bar");
    }
}

void warn_of_voltages(const Point& point, double current, Complaints& complaints) {
    const Units in = point.settings.units();
    const double slip = 2 * maths::pi * point.damping;
    if (point.is(Kind::iv) && point.damping > 1 && point.average() < 100 * slip) {
        complaints.warn(
            "model.experiment.average",
            fmt::format("it holds under 100 slips of the phase, which take {} or more each, so the voltages are rough; "
                        "make it longer, or set the capacitance to 0",
                        readable(slip * point.scales.time, in.time, 2)));
    }
    if (point.task() != Task::voltage_stop || point.ramp != 0) {
        return;
    }
    const double running = point.running_speed(current) * point.scales.voltage;
    if (point.is(Kind::retrapping) && !point.well) {
        complaints.warn("model.bias", "there is no well at this bias, so the junction may never be trapped");
    } else if (point.settings.experiment.stop.level > running) {
        complaints.warn("model.experiment.stop.level",
                        fmt::format("it is above the {} of a running junction, so the stop may {}",
                                    readable(running, in.voltage, 3),
                                    point.is(Kind::retrapping) ? "come at once" : "never come"));
    }
}

} // namespace lockstep::josephson
