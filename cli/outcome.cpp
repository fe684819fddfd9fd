#include "cli/outcome.hpp"
#include "cli/report.hpp"
#include "cli/terminal.hpp"
#include "engine/scenario/text.hpp"
#include "engine/scenario/units.hpp"

#include <fmt/core.h>

namespace lockstep::cli {
namespace {

/// An error bar stands beside its result.
Rows result_rows(const std::vector<Result>& results) {
    constexpr std::size_t most_shown = 60;
    Rows rows;
    for (const Result& result : results) {
        if (!rows.empty() && result.name == rows.back()[0] + ".error") {
            rows.back().push_back(result.value == 0 ? "" : "+- " + readable(result.value, result.unit, 2));
        } else {
            rows.push_back({result.name, readable(result.value, result.unit)});
        }
    }
    if (const std::size_t count = rows.size(); count > most_shown) {
        rows.erase(rows.begin() + most_shown / 4, rows.end() - most_shown / 4); // the scenario's measures come last
        rows.insert(rows.begin() + most_shown / 4, {fmt::format("and {} more", count - rows.size())});
    }
    return rows;
}

/// How far a run has come, after a space.
std::string extent_of(const Summary& summary) {
    if (!summary.has_time()) {
        return summary.counts_iterations() ? fmt::format(" after {} iterations,", summary.now.steps) : "";
    }
    return summary.shared_clock ? fmt::format(" at t = {} after {} steps,",
                                              readable(summary.now.time, summary.time_unit), summary.now.steps)
                                : " after " + count_text(double(summary.now.steps)) + " steps,";
}

} // namespace

void print_outcome(const Summary& summary) {
    const Timing& timing = summary.timing;
    const std::string speed = fmt::format(" ({} {})", count_text(summary.items_per_second), summary.speed_unit());
    print_line(fmt::format("Finished{} in {}{}.", extent_of(summary),
                           duration_text(timing.setup + timing.stepping + timing.output),
                           summary.items_per_second > 0 ? speed : ""));
    print_line("\nResults");
    print_table(result_rows(summary.results));
    if (!summary.verdicts.empty()) {
        Rows verdicts{{"", "", "computed", "reference", "source"}};
        std::transform(summary.verdicts.begin(), summary.verdicts.end(), std::back_inserter(verdicts), verdict_row);
        print_line("\nExpectations");
        print_table(verdicts);
    }
}

void print_facts(const Plan& plan) {
    Rows rows;
    for (const Fact& fact : plan.problem->estimate().facts) {
        if (fact.is_shown_by_run) {
            rows.push_back({fact.name, fact.text});
        }
    }
    if (!rows.empty()) {
        print_table(rows);
    }
}

void print_files(const Layout& layout) {
    Rows files{{layout.summary().string(), "results and expectations"},
               {layout.results().string(), "all arrays, for h5py"}};
    if (std::filesystem::exists(layout.spikes())) {
        files.push_back({layout.spikes().string(), "spikes, in the SONATA format"});
    }
    if (std::filesystem::exists(layout.collection())) {
        files.push_back({layout.collection().string(), "fields, for ParaView"});
    }
    for (const std::filesystem::path& file : layout.exports()) {
        if (std::filesystem::exists(file) && file.extension() != ".prj") {
            files.push_back({file.string(), file.extension() == ".csv"   ? "a table"
                                            : file.extension() == ".obj" ? "a shape, for a modeller"
                                                                         : "a map, for QGIS"});
        }
    }
    print_line("\nFiles");
    print_table(files);
}

std::vector<std::string> misses_of(const Summary& summary) {
    std::vector<std::string> misses;
    for (const Verdict& verdict : summary.verdicts) {
        if (!verdict.passed) {
            const auto row = verdict_row(verdict);
            misses.push_back(fmt::format("{} misses its expectation: {}, against {}", verdict.name, row[2], row[3]));
        }
    }
    return misses;
}

} // namespace lockstep::cli
