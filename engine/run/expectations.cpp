#include "engine/run/expectations.hpp"

#include "engine/input/table.hpp"
#include "engine/run/reductions.hpp"
#include "engine/scenario/collections.hpp"
#include "engine/scenario/text.hpp"

#include <fmt/core.h>

namespace lockstep {
namespace {

struct Tolerance {
    double amount = 0;
    bool relative = false;

    [[nodiscard]] double absolute(double scale) const { return relative ? amount * std::abs(scale) : amount; }
};

/// An entry of `expect`, as it was written.
struct Entry {
    std::string name;
    std::string source;
    std::optional<double> value;
    std::optional<double> min;
    std::optional<double> max;
    std::optional<Tolerance> within;
    std::optional<InputFile> data;
    std::optional<std::vector<std::array<double, 2>>> points;
};

/// A formula that is one parameter stands for that parameter as it was written, so that `5 %` stays relative.
std::string written_text(const Node& node, Reading& reading) {
    const Node* parameters = reading.document().find("parameters");
    const Node* parameter =
        node.is_formula() && parameters != nullptr ? parameters->find(trimmed(node.text.substr(1))) : nullptr;
    return parameter != nullptr ? parameter->text : node.text;
}

Type<Tolerance> tolerance(const std::string& unit) {
    const std::string of_difference = unit_of_difference(unit);
    return {quantity(of_difference, not_negative).shape, [=](Node& node, Tolerance& allowed, Reading& reading) {
                const auto written = split_quantity(written_text(node, reading));
                allowed.relative = written && (written->unit == "%" || written->unit == "percent");
                allowed.amount =
                    read_quantity(node, allowed.relative ? units::none : of_difference, reading, not_negative);
                if (written && !written->unit.empty() && !allowed.relative && !node.is_formula()) {
                    allowed.amount = Conversion(written->unit, of_difference).of_difference(written->number);
                }
            }};
}

Type<Entry> result_keys(const std::string& unit) {
    Keys<Entry> keys;
    keys.add("result", &Entry::name, text()).help("Name of a result or a measure.");
    keys.add("value", &Entry::value, quantity(unit)).help("The reference.");
    keys.add("within", &Entry::within, tolerance(unit)).help("Allowed difference: in %, or absolute.");
    keys.add("min", &Entry::min, quantity(unit)).help("Least allowed value.");
    keys.add("max", &Entry::max, quantity(unit)).help("Greatest allowed value.");
    keys.add("source", &Entry::source, text()).optional().help("Where the reference comes from.");
    return keys.section();
}

Type<Entry> curve_keys(const CurveOutput& curve) {
    Keys<Entry> keys;
    keys.add("curve", &Entry::name, text()).help("Name of a series or a curve.");
    keys.add("data", &Entry::data, input_file(curve.unit)).help("A table of abscissa and value, with units.");
    keys.add("points", &Entry::points, list_of(pair_of(quantity(curve.axis.unit), quantity(curve.unit))))
        .help("The reference, as [abscissa, value] pairs.");
    keys.add("rms_within", &Entry::within, tolerance(curve.unit))
        .required()
        .help("Allowed rms difference: in % of the reference's range, or absolute.");
    keys.add("source", &Entry::source, text()).optional().help("Where the reference comes from.");
    return keys.section();
}

Entry read_entry(const Type<Entry>& keys, Node& node, Reading& reading) {
    Entry entry;
    if (!reading.attempt(node, [&] { keys.read(node, entry, reading); })) {
        throw InputError::consequence();
    }
    return entry;
}

Verdict unjudged(const Entry& entry, const std::string& unit) {
    Verdict verdict;
    verdict.name = entry.name;
    verdict.unit = unit;
    verdict.source = entry.source;
    return verdict;
}

Verdict expectation_of_result(const Entry& entry, const std::string& unit) {
    const bool has_bounds = entry.min || entry.max;
    if (entry.value.has_value() != entry.within.has_value() || entry.value.has_value() == has_bounds) {
        throw InputError("give either value and within, or min and max, of which one may stand alone");
    }
    if (entry.min && entry.max && *entry.min > *entry.max) {
        throw InputError("min is above max");
    }
    Verdict verdict = unjudged(entry, unit);
    verdict.value = entry.value;
    verdict.within = entry.within ? std::optional(entry.within->absolute(*entry.value)) : std::nullopt;
    verdict.min = entry.min;
    verdict.max = entry.max;
    return verdict;
}

Verdict expectation_of_curve(const Entry& entry, const CurveOutput& curve) {
    if (entry.data.has_value() == (entry.points && !entry.points->empty())) {
        throw InputError("give either data or points");
    }
    Verdict verdict = unjudged(entry, curve.unit);
    if (entry.data) {
        const Table table = read_two_columns(entry.data->path, curve.axis.unit);
        verdict.reference = {table.values_in(0, curve.axis.unit), table.values_in(1, curve.unit, entry.data->unit)};
    } else {
        for (const auto& [abscissa, value] : *entry.points) {
            verdict.reference.abscissae.push_back(abscissa);
            verdict.reference.values.push_back(value);
        }
    }
    verdict.within = entry.within->absolute(reductions::range(verdict.reference));
    return verdict;
}

/// After a wrong name the other keys are still read, in any unit, to find their errors too.
Verdict read_expectation(Node& node, Catalogue& catalogue, Reading& reading) {
    if (const Node* name = node.find("curve")) {
        CurveOutput curve;
        if (reading.attempt(*name, [&] { curve = catalogue.curve(*name); })) {
            return expectation_of_curve(read_entry(curve_keys(curve), node, reading), curve);
        }
        read_entry(curve_keys(curve), node, reading);
        throw InputError::consequence();
    }
    std::string unit = units::any;
    if (const Node* name = node.find("result")) {
        reading.attempt(*name, [&] { unit = catalogue.result_unit(*name); });
    }
    return expectation_of_result(read_entry(result_keys(unit), node, reading), unit);
}

Verdict judged_curve(Verdict verdict, const Curve& computed) {
    const Curve& reference = verdict.reference;
    double squares = 0;
    for (std::size_t index = 0; index < reference.values.size(); ++index) {
        const double value = reductions::value_at(computed, reference.abscissae[index]);
        if (std::isnan(value)) {
            verdict.why_undefined = fmt::format("the run has no value at {:g}", reference.abscissae[index]);
            return verdict;
        }
        squares += maths::square(value - reference.values[index]);
    }
    verdict.computed = std::sqrt(squares / double(reference.values.size()));
    verdict.passed = *verdict.computed <= *verdict.within;
    return verdict;
}

} // namespace

Shape expectations_shape() {
    const Shape one{Shape::Kind::any_of, "", {}, {}, {result_keys(units::any).shape, curve_keys({}).shape}};
    return {Shape::Kind::list, "", {}, {}, {one}, "list of maps"};
}

std::vector<Verdict> read_expectations(Node& node, Catalogue& catalogue, Reading& reading) {
    if (!node.is_list() && !node.is_null()) {
        throw InputError("expected a list, found " + node.described(), "start each expectation with a dash");
    }
    std::vector<Verdict> expectations;
    for (Node& entry : node.children) {
        reading.attempt(entry, [&] { expectations.push_back(read_expectation(entry, catalogue, reading)); });
    }
    return expectations;
}

Verdict judged(Verdict expectation, const Findings& findings) {
    if (!expectation.reference.values.empty()) {
        return judged_curve(expectation, findings.curve(expectation.name));
    }
    const double value = findings.result(expectation.name);
    if (std::isnan(value)) {
        expectation.why_undefined = "the result is not defined in this run";
        return expectation;
    }
    expectation.computed = value;
    expectation.passed = expectation.value
                             ? std::abs(value - *expectation.value) <= *expectation.within
                             : value >= expectation.min.value_or(value) && value <= expectation.max.value_or(value);
    return expectation;
}

} // namespace lockstep
