#include "engine/run/collector.hpp"

#include "engine/run/expectations.hpp"
#include "engine/run/reductions.hpp"

#include <algorithm>

namespace lockstep {

Collector::Collector(const Plan& plan, Recorder& recorder, TextHandler on_warning, TextHandler on_note)
    : plan_(plan), recorder_(recorder), on_warning_(std::move(on_warning)), on_note_(std::move(on_note)),
      declared_results_(plan.outputs.results), warnings_(plan.warnings) {}

void Collector::samples(std::size_t group, const std::vector<double>& rows) {
    const auto& series = plan_.outputs.series.at(group).series;
    for (std::size_t column = 0; column < series.size(); ++column) {
        if (plan_.wanted_curves.contains(series[column].name)) {
            append_samples(findings_.curves[series[column].name], rows, series.size(), column);
        }
    }
    recorder_.samples(group, rows);
}

void Collector::curve(const std::string& name, Curve curve) {
    if (plan_.wanted_curves.contains(name)) {
        findings_.curves[name] = reductions::sorted(curve);
    }
    recorder_.curve(name, std::move(curve));
}

void Collector::result(const std::string& name, double value) {
    if (std::isfinite(value)) {
        findings_.results.push_back({name, value, declared_results_.of(name).unit});
    }
}

void Collector::warning(const std::string& text) {
    warnings_.push_back(text);
    if (on_warning_) {
        on_warning_(text);
    }
}

void Collector::note(const std::string& text) {
    if (on_note_) {
        on_note_(text);
    }
}

void Collector::state(Archive& archive) {
    for (const std::string& name : plan_.wanted_curves) {
        Curve& kept = findings_.curves[name];
        archive.array("measured/" + name + "/abscissae", kept.abscissae);
        archive.array("measured/" + name + "/values", kept.values, kept.abscissae.size());
    }
    // The plan's own warnings are found anew, since a later end may change them.
    auto count = std::int64_t(warnings_.size() - plan_.warnings.size());
    archive.number("warnings/count", count);
    for (std::int64_t index = 0; index < count; ++index) {
        auto& text = archive.is_restoring() ? warnings_.emplace_back() : warnings_[plan_.warnings.size() + index];
        archive.text("warnings/" + std::to_string(index), text);
    }
}

void Collector::conclude(Summary& summary) {
    for (const Measure& measure : plan_.measures) {
        const double value = measure.compute(findings_);
        if (std::isfinite(value)) {
            findings_.results.push_back({measure.result.name, value, measure.result.unit});
            if (const std::string doubt = measure.doubt ? measure.doubt(findings_) : ""; !doubt.empty()) {
                warning("measure." + measure.result.name + ": " + doubt);
            }
        } else {
            warning("measure." + measure.result.name + ": it is not defined in this run, and is left out");
        }
    }
    summary.results = findings_.results;
    for (const Verdict& expectation : plan_.expectations) {
        summary.verdicts.push_back(judged(expectation, findings_));
    }
}

} // namespace lockstep
