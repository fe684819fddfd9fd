#include "physics/josephson/analysis/passages.hpp"
#include "physics/josephson/analysis/report.hpp"
#include "physics/josephson/outputs.hpp"

#include <fmt/core.h>

namespace lockstep::josephson {
namespace {

template <class Function>
std::vector<double> each(std::vector<double> values, const Function& function) {
    std::transform(values.begin(), values.end(), values.begin(), function);
    return values;
}

void add_probability(const Point& point, const Passages& passages, Findings& findings) {
    const Tally counts = passages.exposure(0);
    findings.add("events", passages.events());
    findings.add("censored", passages.censored());
    findings.add({"probability"}, jackknife(counts.groups(), point.is_random, [&](int left_out) {
                     return std::vector{counts.without(left_out)[0] / counts.size_without(left_out)};
                 }));
    findings.add_bounds("probability", passages.events() / passages.size(), passages.trials());
}

/// Censored trajectories count with their time alive, so the rate is right however early the run ends.
void add_rate(const Point& point, const Passages& passages, Findings& findings) {
    const Tally exposure = passages.exposure(point.discard() / point.step);
    findings.add({"rate", "lifetime"}, jackknife(exposure.groups(), point.is_random, [&](int left_out) {
                     const std::vector<double> sums = exposure.without(left_out);
                     return std::vector{sums[0] / point.time_at(sums[1]), point.time_at(sums[1]) / sums[0]};
                 }));
    const std::vector<double> sums = exposure.without(no_group);
    if (sums[1] == 0) {
        findings.warnings.push_back(
            fmt::format("rate is left out, since no trajectory was alive after the experiment.discard of {}",
                        readable(point.discard() * point.scales.time, point.settings.units().time, 3)));
    } else if (sums[0] == 0) {
        findings.add("rate.high", 3 / point.time_at(sums[1])); // at which no event has a chance of 5 %
    }
}

/// The events with a margin, but no further than the ramp has been.
Instants instants_of_switching(const Passages& passages) {
    if (passages.events() == 0) {
        return {0, passages.latest()};
    }
    const double margin = std::max((passages.last_event() - passages.first_event()) / 10, 1.0);
    return {std::max(passages.first_event() - margin, 0.0),
            passages.censored() > 0 ? passages.latest() : passages.last_event() + margin};
}

void add_cdf(const std::string& name, const Point& point, const Passages& passages, Findings& findings) {
    const Instants instants = instants_of_switching(passages);
    const Tally stopped = passages.stopped_by(instants);
    const Estimates shares = jackknife(stopped.groups(), point.is_random, [&](int left_out) {
        return each(stopped.without(left_out), [&](double count) { return count / stopped.size_without(left_out); });
    });
    std::vector<double> currents(Instants::count);
    for (int index = 0; index < Instants::count; ++index) {
        currents[index] = point.bias_at(instants.at(index));
    }
    findings.add_curve(name, currents, shares);
    findings.add_bounds(name, {currents, shares.values}, passages.trials());
}

struct Distribution {
    Estimates moments;
    Estimates median;
    Passages::Histogram histogram;
};

/// The bias is linear in the time, so its distribution is that of the times, scaled.
void add_switching(const Point& point, const Passages& passages, const Distribution& of_steps, Findings& findings) {
    const std::string name = name_of_switching(point.settings);
    const double rise = point.ramp * point.step * point.scales.current;
    findings.add({name + ".mean"}, of_steps.moments.part(0, 1).scaled(rise, point.bias_at(0)));
    findings.add({name + ".std"}, of_steps.moments.part(1, 1).scaled(std::abs(rise)));
    findings.add({name + ".skewness"}, of_steps.moments.part(2, 1).scaled(rise > 0 ? 1 : -1));
    findings.add({name + ".median"}, of_steps.median.scaled(rise, point.bias_at(0)));

    const std::size_t curves_before = findings.curves.size();
    const auto currents = each(of_steps.histogram.centres, [&](double step) { return point.bias_at(step); });
    add_cdf(name + ".cdf", point, passages, findings);
    findings.add_curve(name + ".pdf", currents, of_steps.histogram.density.scaled(1 / std::abs(rise)));
    findings.add_curve(name + ".rate", currents, of_steps.histogram.rate.scaled(1 / point.time_at(1)));
    if (rise < 0) {
        findings.reverse_last_curves(findings.curves.size() - curves_before);
    }
}

void warn_of_doubts(const Point& point, const Ensemble& ensemble, const Passages& passages, Findings& findings) {
    if (passages.censored() > 0) {
        findings.warnings.push_back(
            fmt::format("{:.0f} of {:.0f} trajectories were still alive at the end, so means, standard deviations and "
                        "skewness are left out; {}",
                        passages.censored(), passages.size(),
                        point.ramp == 0 ? "rate takes them into account" : "the cdf takes them into account"));
    }
    if (point.is(Experiment::Type::retrapping) && point.ramp != 0 &&
        passages.first_event() <= 2 * double(ensemble.window)) {
        findings.warnings.emplace_back(
            "some junctions were trapped at once, so the distribution is cut off; start at a larger bias");
    }
}

} // namespace

void add_escape(const Point& point, const Evidence& evidence, Findings& findings) {
    const Ensemble& ensemble = evidence.setup.ensembles_of(point).front();
    const Passages passages(point, evidence.records_of(ensemble), std::max<std::int64_t>(ensemble.window, 1),
                            evidence.threads);
    const Distribution of_steps{passages.moments(), passages.median(),
                                passages.histogram(int(point.settings.experiment.bins))};
    const double step = point.time_at(1);

    if (point.ramp != 0) {
        add_switching(point, passages, of_steps, findings);
    } else {
        add_rate(point, passages, findings);
    }
    add_probability(point, passages, findings);
    findings.add({"passage_time.mean", "passage_time.std"}, of_steps.moments.scaled(step));
    findings.add({"passage_time.median"}, of_steps.median.scaled(step));
    passages.add_survival("survival", findings);
    findings.add_curve("passage_time.pdf", each(of_steps.histogram.centres, [&](double steps) { return steps * step; }),
                       of_steps.histogram.density.scaled(1 / step));
    warn_of_doubts(point, ensemble, passages, findings);
}

std::vector<Values> event_columns(const Point& point, const Evidence& evidence) {
    const auto records = evidence.records_of(evidence.setup.ensembles_of(point).front());
    std::vector<std::int32_t> numbers(records.size());
    std::vector<double> times(records.size());
    std::vector<double> biases(records.size());
    std::vector<std::int32_t> sides(records.size());
    for (std::size_t index = 0; index < records.size(); ++index) {
        const Record record = records[index];
        numbers[index] = std::int32_t(index);
        times[index] = point.time_at(double(record.steps()));
        biases[index] = point.bias_at(double(record.steps()));
        sides[index] = int(record.fate() == Fate::upper) - int(record.fate() == Fate::lower);
    }
    std::vector<Values> columns(4);
    columns[0] = std::move(numbers);
    columns[1] = std::move(times);
    columns[2] = std::move(biases);
    columns[3] = std::move(sides);
    return columns;
}

} // namespace lockstep::josephson
