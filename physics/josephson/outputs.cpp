#include "physics/josephson/outputs.hpp"

#include <set>

namespace lockstep::josephson {
namespace {

using Kind = Experiment::Type;
using When = FieldOutput::When;
using units::none;

/// How sure a number is: an estimate has `.error` too, and a probability also `.low` and `.high`.
enum class Certainty : std::uint8_t { exact, estimate, probability };

/// Declares the outputs of points. A description lists each name once, and leaves out the error bars.
class Declarer {
public:
    Declarer(Outputs& outputs, std::string prefix, bool is_description = false)
        : outputs_(outputs), prefix_(std::move(prefix)), is_description_(is_description) {}

    void add_point(const Settings& settings) {
        in_ = settings.units();
        if (settings.is(Kind::iv)) {
            add_iv(settings);
        } else if (settings.is(Kind::detection)) {
            add_detection();
        } else if (settings.has_ramp()) {
            add_switching(settings);
        } else {
            add_rate(settings);
        }
        if (has_events(settings)) {
            add_passages();
        }
        add_junction(settings);
    }

private:
    using enum Certainty;

    std::vector<std::string> names_for(const std::string& name, Certainty certainty) {
        if (is_description_) {
            return described_.insert(name).second ? std::vector{name} : std::vector<std::string>();
        }
        std::vector<std::string> names{prefix_ + name, prefix_ + name + ".error", prefix_ + name + ".low",
                                       prefix_ + name + ".high"};
        names.resize(certainty == exact ? 1 : certainty == estimate ? 2 : 4);
        return names;
    }

    void result(const std::string& name, const char* unit, Certainty certainty, const char* help) {
        for (const std::string& whole_name : names_for(name, certainty)) {
            outputs_.results.push_back({whole_name, unit, help});
        }
    }

    void curve(const std::string& name, const char* unit, const Variable& axis, Certainty certainty, const char* help) {
        for (const std::string& whole_name : names_for(name, certainty)) {
            outputs_.curves.push_back({whole_name, unit, axis, help});
        }
    }

    [[nodiscard]] Variable time() const { return {"time", in_.time}; }
    [[nodiscard]] Variable current() const { return {"current", in_.current}; }

    void add_junction(const Settings& settings) {
        if (has_barrier(settings) && !settings.has_ramp()) {
            result("barrier", none, exact, "At constant bias: the lower barrier of the starting well, in kB T.");
        }
        result("step", in_.time, exact, "The time step.");
        result("damping", none, exact, "g.");
        result("noise_intensity", none, exact, "theta.");
        if (settings.junction.is_physical()) {
            result("characteristic_voltage", units::voltage, exact, "Ic R.");
        }
        if (settings.junction.is_physical() && settings.junction.has_inertia()) {
            result("plasma_frequency", units::frequency, exact, "At zero bias, in cycles.");
            result("crossover_temperature", units::temperature, exact,
                   "At the starting bias. Under it, a real junction tunnels.");
        }
    }

    void add_rate(const Settings& settings) {
        result("rate", in_.frequency, estimate,
               "At constant bias: the events after discard, over the time alive after it.");
        result("lifetime", in_.time, estimate, "Its inverse.");
        if (settings.experiment.by_forward_flux) {
            curve("flux.probability", none, {"level", none}, estimate,
                  "Forward flux: the chance to get from 3 kB T to a level.");
        } else {
            result("rate.high", in_.frequency, exact, "Only with no events: 3 over the time alive, a bound at 95 %.");
        }
    }

    void add_switching(const Settings& settings) {
        const std::string name = name_of_switching(settings);
        result(name + ".mean", in_.current, estimate, "On a ramp: mean of the bias at the event.");
        result(name + ".std", in_.current, estimate, "Its standard deviation.");
        result(name + ".skewness", none, estimate, "Its skewness.");
        result(name + ".median", in_.current, estimate, "Its median.");
        curve(name + ".cdf", none, current(), settings.experiment.by_forward_flux ? estimate : probability,
              "On a ramp: the share that has stopped when the ramp reaches a current.");
        curve(name + ".pdf", in_.per_current, current(), estimate, "The density of the events.");
        curve(name + ".rate", in_.frequency, current(), estimate,
              "The events over the time alive in each bin, or the rate fitted to forward flux.");
    }

    void add_stopped() {
        result("probability", none, probability, "The share that stopped before the end.");
        curve("survival", none, time(), probability, "The share that has not stopped.");
    }

    void add_passages() {
        result("events", none, exact, "Direct escape and retrapping: how many trajectories stopped.");
        result("censored", none, exact, "How many reached the end.");
        add_stopped();
        result("passage_time.mean", in_.time, estimate,
               "Mean time to the stop. Means, deviations and skewness are left out if any is censored.");
        result("passage_time.std", in_.time, estimate, "Its standard deviation.");
        result("passage_time.median", in_.time, estimate, "Its median, if more than half stopped.");
        curve("passage_time.pdf", in_.per_time, time(), estimate, "The density of the times to the stop.");
        if (!is_description_ || outputs_.tables.empty()) {
            outputs_.tables.push_back(
                {prefix_ + "events",
                 {{"trajectory", none}, time(), {"bias", in_.current}, {"side", none}},
                 "Direct escape and retrapping: a row for each trajectory. side is 1 or -1, and 0 if it is censored."});
        }
    }

    void add_detection() {
        add_stopped();
        result("dark_probability", none, probability, "Detection: the share that stopped without the signal.");
        result("efficiency", none, estimate, "(probability - dark_probability) / (1 - dark_probability).");
        result("auc", none, estimate, "The chance that a lit trajectory stops before a dark one; a tie counts half.");
        curve("dark_survival", none, time(), probability, "Detection: the same without the signal.");
        curve("roc", none, {"dark_probability", none}, estimate,
              "The lit share against the dark share that have stopped, as the time allowed grows.");
    }

    void add_iv(const Settings& settings) {
        curve("iv.voltage", in_.voltage, current(), estimate, "The mean voltage; with up_down, on the way up.");
        curve("iv.resistance", in_.resistance, current(), estimate, "Its slope, by central differences.");
        if (settings.experiment.up_down) {
            curve("iv.return", in_.voltage, current(), estimate,
                  "With up_down: the way back, in the order of the list.");
            result("iv.switching_current", in_.current, estimate,
                   "With up_down: the first current on the way up whose voltage is above 1 % of I R.");
            result("iv.retrapping_current", in_.current, estimate, "The last such current on the way back.");
        }
        for (int order = 0; settings.only_sine() != nullptr && order <= highest_shapiro_step; ++order) {
            const std::string name = "shapiro." + (is_description_ ? "N" : std::to_string(order));
            result(name + ".width", in_.current, estimate,
                   "With one sine: the span of the currents within 0.001 of step N, from 0 to 8.");
            result(name + ".voltage", in_.voltage, estimate, "The voltage at the middle one of them.");
        }
    }

    Outputs& outputs_;
    std::string prefix_;
    bool is_description_;
    std::set<std::string> described_;
    Units in_;
};

void add_trace(Outputs& outputs, const std::string& number, const Units& in) {
    const std::string name = "traces." + number;
    outputs.series.push_back(
        {{name + "/time", in.time},
         {{name + ".phase", units::angle, "Of trajectory K of the first point, current and ensemble, up to its stop."},
          {name + ".voltage", in.voltage, "If overdamped, without the white noise, which has no value at an instant."},
          {name + ".current", in.current, "Bias, signals and coloured noise."}}});
}

void add_whole_run(Outputs& outputs) {
    outputs.results.push_back({"steps_total", none, "The useful steps of all trajectories of the run."});
    outputs.fields.insert(outputs.fields.begin(), {"density", none, When::on_request,
                                                   "Live trajectories of the first ensemble on 256 by 256 cells of "
                                                   "wrapped phase and voltage; of phase alone if overdamped."});
}

bool shares_currents(const Scan& scan) {
    return std::all_of(scan.points.begin(), scan.points.end(), [&](const Settings& point) {
        return point.experiment.currents == scan.points.front().experiment.currents;
    });
}

} // namespace

std::string name_of_switching(const Settings& settings) {
    return settings.is(Kind::retrapping) ? "retrapping" : "switching";
}

bool has_events(const Settings& settings) {
    return settings.is(Kind::retrapping) || (settings.is(Kind::escape) && !settings.experiment.by_forward_flux);
}

bool has_barrier(const Settings& settings) {
    return !settings.is(Kind::iv);
}

Outputs outputs_over(const Scan& scan) {
    // Points differ in their outputs only by their inertia and their ramp.
    Outputs of_points;
    std::set<std::pair<bool, bool>> kinds;
    for (const Settings& point : scan.points) {
        if (!scan.axes.empty() && kinds.emplace(point.junction.has_inertia(), point.has_ramp()).second) {
            Declarer(of_points, "").add_point(point);
        }
    }
    Outputs outputs;
    std::set<std::string> names;
    for (const Variable& result : of_points.results) {
        if (!names.insert(result.name).second) {
            continue;
        }
        if (scan.axes.size() == 1) {
            outputs.curves.push_back({"scan." + result.name, result.unit, scan.axes[0].variable});
        } else {
            outputs.fields.push_back({"scan." + result.name, result.unit, When::in_chart});
        }
    }
    for (const CurveOutput& curve : of_points.curves) {
        if (curve.name.starts_with("iv.") && scan.axes.size() == 1 && shares_currents(scan) &&
            names.insert(curve.name).second) {
            outputs.fields.push_back({curve.name, curve.unit, When::in_chart});
        }
    }
    return outputs;
}

Outputs outputs_of(const Scan& scan) {
    Outputs outputs = outputs_over(scan);
    for (std::size_t point = 0; point < scan.points.size(); ++point) {
        Declarer(outputs, scan.prefix(point)).add_point(scan.points[point]);
    }
    for (std::int64_t trace = 0; trace < scan.points.front().traces; ++trace) {
        add_trace(outputs, std::to_string(trace), scan.points.front().units());
    }
    add_whole_run(outputs);
    return outputs;
}

Outputs possible_outputs() {
    Outputs outputs;
    Declarer declarer(outputs, "", true);
    Settings settings;
    settings.junction.capacitance = 1;
    settings.signals = {{"sine"}};
    settings.experiment.up_down = true;
    const auto add = [&](Kind kind, double ramp, bool by_forward_flux) {
        settings.experiment.type = kind;
        settings.experiment.by_forward_flux = by_forward_flux;
        settings.bias = {0, ramp};
        declarer.add_point(settings);
    };
    add(Kind::escape, 0, false);
    add(Kind::escape, 0, true);
    for (const Kind kind : {Kind::escape, Kind::retrapping, Kind::iv, Kind::detection}) {
        add(kind, 1, false);
    }
    add_trace(outputs, "K", {});
    add_whole_run(outputs);
    outputs.results.insert(
        outputs.results.end(),
        {{"X.error", units::any, "One standard error of each estimate X, result or curve."},
         {"X.low", none, "Wilson's lower bound at 95 % of each probability X that is a count of trajectories."},
         {"X.high", none, "Its upper bound."},
         {"points.K.X", units::any,
          "With a scan: the result, curve or table X of point K, from 0. The last key runs fastest."}});
    outputs.curves.push_back({"scan.X", units::any, {"the key", units::any}, "With a scan of one key: the result X."});
    outputs.fields.insert(
        outputs.fields.end(),
        {{"iv.X", units::any, When::in_chart, "With a scan of one key: each I-V curve, over the current and the key."},
         {"scan.X", units::any, When::in_chart, "With a scan of two keys: the result X over both."}});
    return outputs;
}

} // namespace lockstep::josephson
