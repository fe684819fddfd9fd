#include "cli/commands.hpp"
#include "cli/launch.hpp"
#include "cli/modules.hpp"
#include "cli/sweep.hpp"
#include "cli/terminal.hpp"
#include "engine/run/convergence_study.hpp"
#include "engine/scenario/units.hpp"
#include "output/convergence_file.hpp"

#include <fmt/core.h>

namespace lockstep::cli {
namespace {

constexpr int digits = 6;

constexpr std::array trend_texts{"converges",
                                 "settled: the last change is too small to give an order",
                                 "no change beyond its scatter",
                                 "unchanged",
                                 "NOT CONVERGING: it goes up and down",
                                 "NOT CONVERGING: its changes do not shrink enough",
                                 "NOT CONVERGING: it is not defined at each resolution"};

std::vector<std::string> row_of(const Convergence::Quantity& quantity) {
    std::vector<std::string> row{quantity.name};
    for (const double value : quantity.values) {
        row.push_back(std::isnan(value) ? "none" : readable(value, quantity.unit, digits));
    }
    return row;
}

std::vector<std::string> row_of_result(const Convergence::Outcome& result) {
    const Extrapolation& found = result.extrapolation;
    std::vector<std::string> row = row_of(result);
    row.push_back(found.order ? fmt::format("{:.2f}", *found.order) : "");
    row.push_back(found.limit ? readable(*found.limit, result.unit, digits) : "");
    row.push_back(found.error ? "+- " + readable(*found.error, unit_of_difference(result.unit), 2) : "");
    row.emplace_back(trend_texts.at(std::size_t(found.trend)));
    return row;
}

void print_study(const Convergence& study) {
    Rows resolution{{"", "as given", "2 x finer", "4 x finer"}};
    std::ranges::transform(study.resolution, std::back_inserter(resolution), row_of);
    print_line("\nResolution");
    print_table(resolution);
    for (const std::string& note : study.notes) { // before the verdicts, which they limit
        print_line("Note: " + note + ".");
    }

    Rows results{{"", "as given", "2 x finer", "4 x finer", "order", "extrapolated", "error", ""}};
    std::ranges::transform(study.results, std::back_inserter(results), row_of_result);
    print_line("\nResults");
    print_table(results);

    const auto astray = std::ranges::count_if(
        study.results, [](const Convergence::Outcome& result) { return result.extrapolation.is_not_converging(); });
    print_line(astray > 0 ? fmt::format("\nNot converging: {} of {} results.", astray, study.results.size()) : "");
}

Convergence study(Reading reading, const Options& options) {
    std::set<std::string> warnings;
    const auto run_and_tell = [&](const Plan& plan, const std::string& which) {
        for (const std::string& warning : plan.warnings) {
            if (warnings.insert(warning).second) {
                print_warning(fmt::format("{}: {}", which, warning));
            }
        }
        NoStore nowhere;
        Summary summary = run_watched(plan, nowhere, options.quiet);
        if (!options.quiet) {
            print_line(fmt::format("Ran {} in {} on {}", which, duration_text(summary.timing.stepping),
                                   placement_line(plan.placement)));
        }
        return summary;
    };
    Convergence found = study_convergence({std::move(reading), all_modules(), options.request}, run_and_tell);
    print_study(found);
    return found;
}

} // namespace

int converge_command(const Options& options) {
    if (!options.ranks.is_first()) {
        return done;
    }
    std::vector<Convergence> studies;
    const auto store = [&] {
        if (!options.json_file.empty()) {
            write_convergence(options.json_file, studies);
        }
    };
    const Node document = open_document(options.path, options.overrides);
    store(); // a path that cannot be written shows now, and no old study stays
    if (!is_sweep(document)) {
        studies.push_back(study({document, options.path.parent_path()}, options));
        store();
        return done;
    }
    Sweep sweep(document, options.path.parent_path());
    check_sweep(sweep, options.request);
    for (std::size_t row = 0; row < sweep.rows(); ++row) {
        print_line(fmt::format("{}Row {} ({})", row > 0 ? "\n" : "", row, sweep.described(row)));
        studies.push_back(study(sweep.reading_of(row), options));
        studies.back().row = sweep.described(row);
        store();
    }
    return done;
}

} // namespace lockstep::cli
