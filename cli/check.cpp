#include "cli/launch.hpp"
#include "cli/terminal.hpp"
#include "engine/scenario/units.hpp"
#include "output/disk.hpp"

#include <fmt/core.h>

namespace lockstep::cli {

int check_command(const Options& options) {
    Reading reading = open_scenario(options.path, options.overrides);
    const Plan plan = plan_scenario(reading, options.request);
    const Estimate estimate = plan.problem->estimate();
    const Memory& memory = plan.placement.memory;
    const auto bytes = [](double count) { return readable(count, "B", 3); };

    Rows rows{{"physics", plan.module->name}, {"size", fmt::format("{:.0f} {}s", estimate.items, plan.module->item)}};
    for (const Fact& fact : estimate.facts) {
        rows.push_back({fact.name, fact.text});
    }
    rows.push_back({"step", fmt::format("{} at the start, so about {:.0f} steps",
                                        readable(estimate.step, plan.problem->timekeeping().unit),
                                        plan.settings.end.steps_left({}, estimate.step))});
    rows.push_back({"back end", placement_line(plan.placement)});
    rows.push_back(
        {"memory", bytes(memory.host) + (memory.device > 0 ? ", and " + bytes(memory.device) + " on the GPU" : "")});
    rows.push_back({"disk", bytes(disk_needed(plan))});
    print_line(options.path.string() + " is valid.");
    print_table(rows);
    if (const double available = disk_available({"."}); disk_needed(plan) > available) {
        print_warning(fmt::format("only {} of disk is free here, so the run needs another folder or less output",
                                  bytes(available)));
    }
    return done;
}

} // namespace lockstep::cli
