#include "physics/josephson/setup/ensembles.hpp"

#include "physics/josephson/setup/flux_plan.hpp"
#include "physics/josephson/setup/time_step.hpp"

#include <fmt/core.h>

namespace lockstep::josephson {
namespace {

using Kind = Experiment::Type;

std::int64_t whole_steps(double steps) {
    return std::int64_t(std::min(steps, double(never)));
}

std::int64_t steps_covering(double time, const Point& point) {
    return whole_steps(std::ceil(time / point.step * (1 - 1e-12)));
}

RandomValue constant(double value) {
    return {RandomValue::Law::constant, value};
}

RandomValue divided(RandomValue value, double unit) {
    const bool is_logarithmic = value.law == RandomValue::Law::lognormal;
    return {value.law, is_logarithmic ? value.location - std::log(unit) : value.location / unit,
            is_logarithmic ? value.scale : value.scale / unit, value.min / unit, value.max / unit};
}

Junction<double> junction_of(const Point& point) {
    const double half_step = point.step / 2;
    Junction<double> junction{
        {half_step, 0, std::sqrt(2 * point.temperature * point.step)}, {}, point.washboard.harmonics()};
    if (point.inertia) {
        junction.bath = inertial_bath(half_step, point.damping * half_step, point.temperature);
    }
    if (const auto& gap = point.settings.junction.gap) {
        const double below = point.damping_at(0);
        junction.gap = {(gap->voltage - gap->width / 2) / point.scales.voltage, point.scales.voltage / gap->width,
                        below * half_step, (point.damping - below) * half_step, point.temperature};
    }
    return junction;
}

NoiseSource source_of(const NoiseSettings& given, const Point& point) {
    if (given.type == NoiseSettings::Type::levy) {
        // Like the thermal kick, a jump of the velocity loses half a step's damping, or it would carry the phase too
        // far.
        const double log_damping = point.inertia ? std::log1p(point.damping * point.step / 2) : 0;
        return {.is_levy = true,
                .index = given.index,
                .log_scale = std::log(given.scale) + std::log(point.step) / given.index - log_damping};
    }
    const double deviation = given.deviation / point.scales.current;
    const double share = point.time_at(1) / given.correlation_time;
    return {
        .deviation = deviation, .decay = -std::expm1(-share), .kick = deviation * std::sqrt(-std::expm1(-2 * share))};
}

/// Makes the ensembles of one point.
class EnsembleMaker {
public:
    EnsembleMaker(Setup& setup, std::size_t index, Waveforms& waveforms, Complaints& complaints)
        : setup_(setup), point_(setup.points[index]), settings_(point_.settings), waveforms_(waveforms),
          complaints_(complaints) {
        common_.size = point_.trajectories;
        common_.stream = streams_per_point * std::uint32_t(index);
    }

    void make() {
        if (!set_step()) {
            return;
        }
        set_common();
        point_.ensembles.first = int(setup_.ensembles.size());
        if (point_.is(Kind::iv)) {
            add_iv();
        } else if (point_.task() == Task::forward_flux) {
            add_flux();
        } else {
            add(common_);
        }
        if (point_.is(Kind::detection)) {
            Ensemble dark = common_;
            dark.stream += streams_per_stage;
            dark.signals = dark_signals();
            add(dark);
        }
    }

private:
    [[nodiscard]] bool is_sound() const {
        return complaints_.reading.is_sound("model") && complaints_.reading.is_sound("time");
    }

    /// Of the run; infinite if it has no end.
    [[nodiscard]] double length() const {
        if (point_.is(Kind::iv)) {
            const auto rounded = [&](double time) {
                return point_.step > 0 ? double(steps_covering(time, point_)) * point_.step : time;
            };
            return double(point_.currents_in_turn()) * (rounded(point_.settle()) + rounded(point_.average()));
        }
        const Span& end = setup_.run.end;
        const double step =
            point_.step > 0 ? point_.step : setup_.run.step.value_or(0.25 * point_.scales.time) / point_.scales.time;
        return end.counts_steps() ? double(end.steps) * step : end.time / point_.scales.time;
    }

    bool set_step() {
        check_settings(point_, !setup_.run.end.is_endless(), complaints_);
        const Demands demands = is_sound() ? demands_of(point_, length(), waveforms_, complaints_) : Demands();
        if (!is_sound()) {
            return false;
        }
        const int finer = setup_.run.refinement; // after the step is fitted to a period, so that it is halved exactly
        const auto asked = setup_.run.step ? std::optional(*setup_.run.step * finer) : std::nullopt;
        point_.step = choose_step(point_, demands, asked, complaints_) / finer;
        point_.end = whole_steps(std::ceil(setup_.run.end.in_steps(point_.time_at(1))));
        if (point_.is(Kind::retrapping) && point_.bias * point_.ramp < 0) {
            // One that is still running when the bias has passed the opposite critical current will never be trapped.
            const double to_reverse = (std::abs(point_.bias) + point_.washboard.stiffest()) / std::abs(point_.ramp);
            point_.end = std::min(point_.end, steps_covering(to_reverse, point_));
        }
        if (&point_ == setup_.points.data()) {
            setup_.density_speed = std::max(3.0, 2 * top_speed(point_, demands));
        }
        warn_of_regime(point_, complaints_);
        warn_of_voltages(point_, demands.current, complaints_);
        return is_sound();
    }

    void set_common() {
        common_.junction = junction_of(point_);
        common_.bias = point_.bias;
        common_.ramp = point_.ramp * point_.step;
        common_.end = point_.end;
        common_.signals = Lists::append(setup_.lists.signals, signals());
        std::vector<NoiseSource> sources;
        sources.reserve(settings_.noise.size());
        for (const auto& source : settings_.noise) {
            sources.push_back(source_of(source.value, point_));
        }
        common_.noise = Lists::append(setup_.lists.noise, sources);
        common_.start_phase = settings_.initial.phase.value_or(constant(point_.well ? point_.well->minimum : 0));
        common_.start_velocity = settings_.initial.voltage
                                     ? divided(*settings_.initial.voltage, point_.scales.voltage)
                                     : constant(point_.is(Kind::retrapping) ? point_.running_speed(point_.bias) : 0);
        if (point_.task() == Task::voltage_stop) {
            set_voltage_stop();
        } else if (point_.task() != Task::iv) {
            set_phase_stop();
        }
    }

    std::vector<Signal> signals() {
        std::vector<Signal> made;
        int random_phases = 0;
        for (const auto& given : settings_.signals) {
            const std::string path = "model.signals." + given.name;
            Signal& signal = made.emplace_back();
            complaints_.reading.attempt(path, [&] { signal = waveforms_.signal_of(given.value, point_, length()); });
            signal.phase_slot = signal.phase.is_random() ? random_phases++ : -1;
            if (signal.from >= length() / point_.step || signal.to <= std::max(signal.from, 0.0)) {
                complaints_.warn(path, "it is not on at any time of the run");
            } else if (signal.shape == Signal::Shape::formula && waveforms_.has_narrow_peak(signal)) {
                complaints_.warn(
                    path,
                    fmt::format("it swings within 8 steps of {}, too fast to be followed; give a shorter time.step",
                                readable(point_.time_at(1), settings_.units().time, 3)));
            }
        }
        return made;
    }

    Stretch dark_signals() {
        std::vector<Signal> kept;
        for (int index = 0; index < common_.signals.count; ++index) {
            if (settings_.signals[index].name != settings_.experiment.signal) {
                kept.push_back(setup_.lists.signals[common_.signals.first + index]);
            }
        }
        return Lists::append(setup_.lists.signals, kept);
    }

    /// A test at each step misses what crosses and returns within one. To first order in the root of the step, that is
    /// undone by moving the thresholds in by -zeta(1/2) / sqrt(2 pi) kicks (Broadie, Glasserman and Kou 1997).
    void set_phase_stop() {
        const Stop& stop = settings_.experiment.stop;
        const double shift = point_.inertia ? 0 : 0.5826 * common_.junction.bath.kick;
        common_.lower = stop.lower + shift;
        common_.upper = stop.upper - shift;
        const RandomValue& start = common_.start_phase;
        if (stop.lower >= stop.upper) {
            complaints_.error("model.experiment.stop", "upper must be above lower");
        } else if (!start.is_random() && (start.location <= stop.lower || start.location >= stop.upper)) {
            complaints_.error("model.experiment.stop",
                              fmt::format("the junction starts at {}, which is not between lower and upper",
                                          readable(start.location, units::angle)),
                              "they are phases, not distances from the start");
        }
    }

    void set_voltage_stop() {
        const Stop& stop = settings_.experiment.stop;
        common_.window = whole_steps(std::max(1.0, std::round(stop.window / point_.time_at(1))));
        common_.level_gain = stop.level / point_.scales.voltage * double(common_.window) * point_.step;
        common_.stops_above = !point_.is(Kind::retrapping);
    }

    void add_iv() {
        common_.settle = steps_covering(point_.settle(), point_);
        common_.average = steps_covering(point_.average(), point_);
        const std::vector<double>& currents = point_.currents;
        common_.currents = Lists::append(setup_.lists.numbers, currents);
        if (settings_.experiment.up_down) {
            common_.currents.count += Lists::append(setup_.lists.numbers, {currents.rbegin(), currents.rend()}).count;
            add(common_);
            return;
        }
        for (std::size_t index = 0; index < currents.size(); ++index) {
            Ensemble ensemble = sibling(index, currents.size());
            ensemble.currents = {common_.currents.first + int(index), 1};
            const auto well = point_.washboard.well_nearest(0, currents[index]);
            ensemble.start_phase = settings_.initial.phase.value_or(constant(well ? well->minimum : 0));
            add(ensemble);
        }
    }

    void add_flux() {
        const std::vector<double> biases = flux_biases(point_, complaints_);
        for (std::size_t index = 0; index < biases.size() && is_sound(); ++index) {
            Ensemble ensemble = sibling(index, biases.size());
            ensemble.bias = biases[index];
            ensemble.ramp = 0;
            set_flux_levels(ensemble, point_, complaints_);
            add(ensemble);
        }
    }

    [[nodiscard]] Ensemble sibling(std::size_t index, std::size_t count) const {
        Ensemble ensemble = common_;
        ensemble.sibling = std::uint32_t(index);
        ensemble.siblings = std::uint32_t(count);
        return ensemble;
    }

    void add(Ensemble ensemble) {
        ensemble.first_record = setup_.records;
        setup_.records += ensemble.size;
        setup_.ensembles.push_back(ensemble);
        point_.ensembles.count += 1;
    }

    Setup& setup_;
    Point& point_;
    const Settings& settings_;
    Waveforms& waveforms_;
    Complaints& complaints_;
    Ensemble common_;
};

} // namespace

void add_ensembles(Setup& setup, std::size_t index, Waveforms& waveforms, Complaints& complaints) {
    EnsembleMaker(setup, index, waveforms, complaints).make();
}

} // namespace lockstep::josephson
