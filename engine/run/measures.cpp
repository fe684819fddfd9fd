#include "engine/run/measures.hpp"

#include "engine/run/reductions.hpp"
#include "engine/scenario/collections.hpp"
#include "engine/scenario/text.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace lockstep {
namespace {

enum class UnitOf : std::uint8_t { value, abscissa, slope, rate, frequency };

struct Reduction {
    const char* name;
    double (*of_curve)(const Curve&); ///< null for those that take a number as well
    UnitOf unit;
    const char* help;
};

constexpr auto all_reductions = std::to_array<Reduction>({
    {"mean", reductions::mean, UnitOf::value, "Mean, weighted by interval."},
    {"std", reductions::standard_deviation, UnitOf::value, "Standard deviation."},
    {"rms", reductions::rms, UnitOf::value, "Root mean square."},
    {"min", reductions::min, UnitOf::value, "Least value."},
    {"max", reductions::max, UnitOf::value, "Greatest value."},
    {"range", reductions::range, UnitOf::value, "Greatest less least value."},
    {"final", reductions::final, UnitOf::value, "Last value; of a curve, that at the greatest abscissa."},
    {"value", nullptr, UnitOf::value, "Value at one abscissa."},
    {"slope", reductions::slope, UnitOf::slope, "Slope of the least-squares line."},
    {"frequency", reductions::frequency, UnitOf::frequency, "Dominant frequency."},
    {"growth_rate", reductions::growth_rate, UnitOf::rate, "Exponential growth rate of the envelope."},
    {"crossing", nullptr, UnitOf::abscissa, "First abscissa at which a level is reached."},
    {"time_of_max", reductions::abscissa_of_max, UnitOf::abscissa, "Abscissa of the greatest value."},
});

struct Arguments {
    std::string curve;
    std::optional<double> from;
    std::optional<double> to;
    std::optional<double> at;
    std::optional<double> level;
};

std::string unit_of(const Reduction& reduction, const CurveOutput& curve) {
    switch (reduction.unit) {
    case UnitOf::value:
        return curve.unit;
    case UnitOf::abscissa:
        return curve.axis.unit;
    case UnitOf::slope:
        return unit_ratio(curve.unit, curve.axis.unit);
    default:
        const bool in_hertz = reduction.unit == UnitOf::frequency && curve.axis.unit == units::time;
        return in_hertz ? units::frequency : unit_ratio(units::none, curve.axis.unit);
    }
}

const Reduction& reduction_in(const Node& node, Reading& reading) {
    std::vector<std::string> known{"from", "to", "at", "level"};
    std::vector<const Reduction*> found;
    for (const Reduction& reduction : all_reductions) {
        known.emplace_back(reduction.name);
        if (node.find(reduction.name) != nullptr) {
            found.push_back(&reduction);
        }
    }
    if (found.size() == 1) {
        return *found[0];
    }
    if (!reading.attempt(node, [&] { report_unknown_keys(node, known, reading); })) {
        throw InputError::consequence();
    }
    throw InputError("a measure is one reduction of a series, or a formula", "as in {max: gauges.toe.eta, from: 2 s}");
}

Type<Arguments> arguments_of(const Reduction& reduction, const CurveOutput& curve) {
    const std::string name = reduction.name;
    Keys<Arguments> keys;
    keys.add(name, &Arguments::curve, text()).help(std::string("Names a series or a curve. ") + reduction.help);
    keys.add("from", &Arguments::from, quantity(curve.axis.unit)).help("Start of the window.");
    keys.add("to", &Arguments::to, quantity(curve.axis.unit)).help("End of the window.");
    if (name == "value") {
        keys.add("at", &Arguments::at, quantity(curve.axis.unit)).required().help("Where the value is taken.");
    } else if (name == "crossing") {
        keys.add("level", &Arguments::level, quantity(curve.unit)).required().help("The level that is crossed.");
    }
    return keys.section();
}

std::string window_doubt(const Arguments& given, const Curve& curve, const std::string& unit) {
    if (curve.abscissae.empty()) {
        return "";
    }
    const double first = curve.abscissae.front();
    const double last = curve.abscissae.back();
    const double slack = (last - first) / double(curve.abscissae.size()); // about one interval
    const bool cut = given.from.value_or(first) < first - slack || given.to.value_or(last) > last + slack;
    return cut ? fmt::format("its window is cut short, since {} runs only from {} to {}", given.curve,
                             readable(first, unit), readable(last, unit))
               : "";
}

Measure read_reduction(Node& node, Catalogue& catalogue, Reading& reading) {
    const Reduction& reduction = reduction_in(node, reading);
    const Node& name = *node.find(reduction.name);
    CurveOutput curve;
    if (!reading.attempt(name, [&] { curve = catalogue.curve(name); })) {
        throw InputError::consequence();
    }
    Arguments given;
    arguments_of(reduction, curve).read(node, given, reading);
    if (given.from && given.to && *given.to < *given.from && reading.is_sound(node.path)) {
        throw InputError("the window ends before it starts");
    }
    const bool averages_means = curve.is_mean_since_last && reduction.of_curve == reductions::mean;
    return {{node.key, unit_of(reduction, curve)},
            [given, averages_means, of_curve = reduction.of_curve](const Findings& findings) {
                const double from = given.from.value_or(-maths::infinity);
                const double to = given.to.value_or(maths::infinity);
                if (averages_means) {
                    return reductions::mean_of_means(findings.curve(given.curve), from, to);
                }
                const Curve part = reductions::window(findings.curve(given.curve), from, to);
                if (given.at) {
                    return reductions::value_at(part, *given.at);
                }
                return given.level ? reductions::crossing(part, *given.level) : of_curve(part);
            },
            [given, unit = curve.axis.unit](const Findings& findings) {
                return window_doubt(given, findings.curve(given.curve), unit);
            }};
}

Measure read_formula(const Node& node, const Catalogue& catalogue, const Reading& reading) {
    std::vector<std::string> names;
    std::ranges::copy_if(catalogue.result_names(), std::back_inserter(names),
                         [&](const std::string& name) { return node.text.find(name) != std::string::npos; });
    Formula formula;
    try {
        formula = Formula(node.text, {reading.parameters().constants, names});
    } catch (const InputError&) {
        formula = Formula(node.text, {reading.parameters().constants, catalogue.result_names()}); // for a better hint
        throw;
    }
    return {{node.key, units::any}, [formula, names](const Findings& findings) {
                std::vector<double> values(names.size());
                for (std::size_t slot = 0; slot < names.size(); ++slot) {
                    values[slot] = formula.uses_variable(slot) ? findings.result(names[slot]) : 0;
                }
                return formula(values);
            }};
}

} // namespace

double Findings::result(const std::string& name) const {
    const auto found = std::find_if(results.begin(), results.end(), [&](const Result& r) { return r.name == name; });
    return found == results.end() ? maths::not_a_number : found->value;
}

const Curve& Findings::curve(const std::string& name) const {
    static const Curve empty;
    const auto found = curves.find(name);
    return found == curves.end() ? empty : found->second;
}

Shape measures_shape() {
    Shape one{Shape::Kind::any_of};
    for (const Reduction& reduction : all_reductions) {
        one.parts.push_back(arguments_of(reduction, {}).shape);
    }
    one.parts.push_back({Shape::Kind::formula, units::any, {}, {"results"}});
    return {Shape::Kind::named, "", {}, {}, {one}};
}

std::vector<Measure> read_measures(Node& node, Catalogue& catalogue, Reading& reading) {
    require_map(node, reading);
    std::vector<Measure> measures;
    for (Node& entry : node.children) {
        if (catalogue.has_result(entry.key)) {
            if (reading.is_sound(entry.path)) { // or it has been reported as a duplicate key
                reading.error(
                    {entry.key_place, entry.path, "the run already has a result of this name", "choose another"});
            }
            continue;
        }
        Measure measure{{entry.key, units::any}, {}};
        reading.attempt(entry, [&] {
            measure = entry.is_formula() ? read_formula(entry, catalogue, reading)
                                         : read_reduction(entry, catalogue, reading);
        });
        catalogue.add_result(measure.result);
        measures.push_back(std::move(measure));
    }
    return measures;
}

} // namespace lockstep
