#include "physics/josephson/analysis/report.hpp"

#include "engine/compute/cpu.hpp"
#include "physics/josephson/analysis/passages.hpp"
#include "physics/josephson/outputs.hpp"

#include <fmt/core.h>

namespace lockstep::josephson {
namespace {

void add_junction(const Point& point, Findings& findings) {
    const JunctionSettings& junction = point.settings.junction;
    if (point.well && point.ramp == 0 && has_barrier(point.settings)) {
        findings.add("barrier", point.well->lower().height / point.temperature);
    }
    findings.add("step", point.time_at(1));
    findings.add("damping", point.damping);
    findings.add("noise_intensity", point.temperature);
    if (junction.is_physical()) {
        findings.add("characteristic_voltage", junction.critical_current * junction.resistance);
    }
    if (junction.is_physical() && point.inertia) {
        findings.add("plasma_frequency", 1 / (2 * maths::pi * point.scales.time));
        findings.add("crossover_temperature", crossover_temperature(point));
    }
}

Findings findings_of(const Point& point, const Evidence& evidence) {
    Findings findings;
    const auto add = point.task() == Task::iv                ? add_iv
                     : point.task() == Task::forward_flux    ? add_forward_flux
                     : point.is(Experiment::Type::detection) ? add_detection
                                                             : add_escape;
    add(point, evidence, findings);
    add_junction(point, findings);
    return findings;
}

/// What the points of a scan make together.
class Overview {
public:
    explicit Overview(const Scan& scan) : scan_(scan), outputs_(outputs_over(scan)) {}

    void add(std::size_t point, const Findings& findings) {
        for (const auto& [name, value] : findings.results) {
            place("scan." + name, point, {std::isfinite(value) ? value : maths::not_a_number});
        }
        for (const auto& [name, curve] : findings.curves) {
            if (name.starts_with("iv.") && scan_.axes.size() == 1 && !outputs_.fields.empty()) {
                place(name, point, curve.values);
            }
        }
    }

    void publish(bool with_fields, Sink& sink) {
        for (const CurveOutput& curve : outputs_.curves) {
            sink.curve(curve.name, {scan_.axes[0].coordinates, values_of(curve.name, 1)});
        }
        if (!with_fields || outputs_.fields.empty()) {
            return;
        }
        const Settings& first = scan_.points.front();
        Chart chart{{scan_.axes.size() == 2
                         ? scan_.axes[1]
                         : Chart::Axis{{"current", first.units().current}, first.experiment.currents},
                     scan_.axes[0]},
                    {}};
        for (const FieldOutput& field : outputs_.fields) {
            chart.fields.push_back({field.name, values_of(field.name, 1)});
        }
        sink.chart(std::move(chart));
    }

private:
    std::vector<double>& values_of(const std::string& name, std::size_t per_point) {
        return values_.try_emplace(name, per_point * scan_.points.size(), maths::not_a_number).first->second;
    }

    void place(const std::string& name, std::size_t point, const std::vector<double>& values) {
        std::copy(values.begin(), values.end(), &values_of(name, values.size())[point * values.size()]);
    }

    const Scan& scan_;
    Outputs outputs_;
    std::map<std::string, std::vector<double>> values_;
};

/// A warning that many points give is told once, of the first.
class Warnings {
public:
    void add(const std::string& where, const std::string& text) {
        std::string kind = text;
        std::erase_if(kind, [](unsigned char letter) { return std::isalpha(letter) == 0; });
        auto& [first, count] = by_kind_[kind.substr(0, 40)];
        first = count++ == 0 ? where + text : first;
    }

    void publish(Sink& sink) const {
        for (const auto& [kind, warning] : by_kind_) {
            const auto& [first, count] = warning;
            sink.warning(count == 1 ? first
                                    : fmt::format("{} (and likewise at {} more point{})", first, count - 1,
                                                  count > 2 ? "s" : ""));
        }
    }

private:
    std::map<std::string, std::pair<std::string, int>> by_kind_;
};

/// Of some consecutive points. The threads share the points, or else the trajectories of each.
std::vector<Findings> findings_of(std::span<const Point> points, Evidence evidence) {
    const bool are_large = points.front().trajectories >= 16 * Passages::smallest_part || points.size() == 1;
    const Cpu cpu(are_large ? 1 : std::exchange(evidence.threads, 1));
    std::vector<Findings> all(points.size());
    cpu.for_each_task(int(points.size()),
                      [&](int index, int /*worker*/) { all[index] = findings_of(points[index], evidence); });
    return all;
}

} // namespace

void report(const Evidence& evidence, Sink& sink) {
    constexpr std::size_t points_at_once = 256;
    const Setup& setup = evidence.setup;
    Overview overview(setup.scan);
    Warnings warnings;
    for (std::size_t index = 0; index < setup.points.size();) {
        const auto points =
            std::span(setup.points).subspan(index, std::min(points_at_once, setup.points.size() - index));
        for (Findings& findings : findings_of(points, evidence)) {
            const std::string prefix = setup.scan.prefix(index);
            overview.add(index, findings);
            for (const auto& [name, value] : findings.results) {
                sink.result(prefix + name, value);
            }
            for (auto& [name, curve] : findings.curves) {
                sink.curve(prefix + name, std::move(curve));
            }
            for (const std::string& text : findings.warnings) {
                warnings.add(setup.scan.at(index), text);
            }
            if (has_events(setup.points[index].settings) && setup.run.keeps_tables) {
                sink.table(prefix + "events", event_columns(setup.points[index], evidence));
            }
            ++index;
        }
    }
    overview.publish(setup.run.frame_every.has_value(), sink);
    warnings.publish(sink);
}

} // namespace lockstep::josephson
