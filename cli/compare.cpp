#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "engine/scenario/text.hpp"
#include "engine/scenario/units.hpp"
#include "output/comparison.hpp"

#include <fmt/core.h>

namespace lockstep::cli {
namespace {

Quantity tolerance_of(const std::string& text) {
    const auto tolerance = split_quantity(text);
    if (!tolerance || tolerance->number < 0) {
        throw InputError("--within: expected a number that is not negative, found " + in_quotes(text));
    }
    return *tolerance;
}

/// A bare tolerance is absolute in SI, and relative for an array with values above 1. One in % is relative. One with
/// a unit is absolute, and judges only what that unit measures.
std::optional<double> allowed(const Quantity& tolerance, const Difference& difference) {
    if (tolerance.unit.empty()) {
        return tolerance.number * std::max(1.0, difference.magnitude);
    }
    if (tolerance.unit == "%") {
        return tolerance.number / 100 * difference.magnitude;
    }
    for (const std::string& unit : {difference.unit, unit_of_difference(difference.unit)}) {
        if (!unit.empty() && is_convertible(tolerance.unit, unit)) {
            return Conversion(tolerance.unit, unit).of_difference(tolerance.number);
        }
    }
    return std::nullopt;
}

} // namespace

int compare_command(const Options& options) {
    const Quantity tolerance = tolerance_of(options.within);
    Rows rows{{"", "", "largest difference", "largest value"}};
    int judged = 0;
    int misses = 0;
    bool judged_values = false;
    const bool of_sweeps = SweepLayout{options.path}.exists() && SweepLayout{options.other_path}.exists();
    for (const Difference& difference : of_sweeps ? compare_sweeps({options.path}, {options.other_path})
                                                  : compare_runs({options.path}, {options.other_path})) {
        const std::optional<double> limit = difference.mismatch.empty() ? allowed(tolerance, difference) : 0;
        const bool miss = !difference.mismatch.empty() || (limit && difference.largest > *limit);
        judged += limit ? 1 : 0;
        judged_values = judged_values || (limit && !difference.name.starts_with("axes/"));
        misses += miss ? 1 : 0;
        const std::string unit = difference.unit == units::none ? "" : difference.unit;
        rows.push_back({miss ? "MISS" : limit ? "ok" : "", difference.name, difference.mismatch});
        if (difference.mismatch.empty()) {
            rows.back().back() = fmt::format("{:.3g} {}", difference.largest, unit);
            rows.back().push_back(fmt::format("{:.3g} {}", difference.magnitude, unit));
        }
    }
    if (!judged_values) {
        throw InputError("--within: the runs hold nothing that is measured in " + in_quotes(tolerance.unit));
    }
    print_table(rows);
    print_line(misses == 0 ? fmt::format("All {} agree within {}.", judged, options.within)
                           : fmt::format("{} of {} differ by more than {}.", misses, judged, options.within));
    if (const auto others = std::ssize(rows) - 1 - judged; others > 0) {
        print_line(fmt::format("{} others are in other units, and were not judged.", others));
    }
    return misses == 0 ? done : missed;
}

} // namespace lockstep::cli
