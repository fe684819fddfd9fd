#include "cli/launch.hpp"

#include "cli/modules.hpp"
#include "cli/terminal.hpp"
#include "engine/run/signals.hpp"
#include "engine/scenario/units.hpp"
#include "engine/scenario/yaml.hpp"
#include "output/disk.hpp"

#include <fmt/core.h>

namespace lockstep::cli {
namespace {

void print_outcome(const Summary& summary, const std::string& time_unit) {
    const Timing& timing = summary.timing;
    print_line(fmt::format("Finished at t = {} after {} steps, in {} ({} {}-steps/s).",
                           readable(summary.now.time, time_unit), summary.now.steps,
                           duration_text(timing.setup + timing.stepping + timing.output),
                           count_text(summary.items_per_second), summary.item));
    Rows results;
    for (const Result& result : summary.results) {
        results.push_back({result.name, readable(result.value, result.unit)});
    }
    print_line("\nResults");
    print_table(results);
    if (!summary.verdicts.empty()) {
        Rows verdicts{{"", "", "computed", "reference", "source"}};
        std::transform(summary.verdicts.begin(), summary.verdicts.end(), std::back_inserter(verdicts), verdict_row);
        print_line("\nExpectations");
        print_table(verdicts);
    }
}

void print_files(const Layout& layout) {
    Rows files{{layout.summary().string(), "results and expectations"},
               {layout.results().string(), "series, curves and fields, for h5py"}};
    if (std::filesystem::exists(layout.collection())) {
        files.push_back({layout.collection().string(), "fields, for ParaView"});
    }
    print_line("\nFiles");
    print_table(files);
}

} // namespace

Reading open_scenario(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
    Node document = read_yaml(file);
    apply_overrides(document, overrides);
    return {std::move(document), file.parent_path()};
}

Plan plan_scenario(Reading& reading, const Request& request) {
    Plan plan = read_plan(reading, all_modules(), request);
    for (const std::string& warning : plan.warnings) {
        print_warning(warning);
    }
    return plan;
}

double disk_needed(const Plan& plan) {
    return disk_needed(plan.outputs, plan.settings, plan.problem->estimate(), plan.placement.memory);
}

void require_disk(const Plan& plan, const Layout& layout) {
    if (const double available = disk_available(layout); disk_needed(plan) > available) {
        throw RunFailure(
            fmt::format("the run needs {} of disk, but {} is free for {}; write fields or series less often, or "
                        "choose another folder with -o",
                        readable(disk_needed(plan), "B", 3), readable(available, "B", 3), layout.folder.string()));
    }
}

int launch(const Plan& plan, const Layout& layout, RunFolder::Mode mode, bool quiet) {
    require_disk(plan, layout);
    const std::string time_unit = plan.problem->timekeeping().unit;
    RunFolder folder(layout, mode, {plan.scenario, plan.outputs, time_unit});
    if (!quiet) {
        print_line((plan.title.empty() ? "" : plan.title + "\n") + "Back end: " + placement_line(plan.placement));
    }
    const Summary summary = run_watched(plan, folder, quiet);
    if (summary.status == Summary::Status::stopped) {
        print_line(fmt::format("Stopped at t = {}, step {}, with a checkpoint. To go on: lockstep resume {}",
                               readable(summary.now.time, time_unit), summary.now.steps, shell_word(layout.folder)));
        return signalled + stop_signal();
    }
    if (!quiet) {
        print_outcome(summary, time_unit);
        print_files(layout);
        return done;
    }
    for (const Verdict& verdict : summary.verdicts) {
        if (!verdict.passed) {
            const auto row = verdict_row(verdict);
            print_warning(fmt::format("{} misses its expectation: {}, against {}", verdict.name, row[2], row[3]));
        }
    }
    return done;
}

} // namespace lockstep::cli
