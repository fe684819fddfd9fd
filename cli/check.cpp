#include "cli/arrangement.hpp"
#include "cli/launch.hpp"
#include "cli/modules.hpp"
#include "cli/sweep.hpp"
#include "cli/terminal.hpp"
#include "engine/scenario/units.hpp"
#include "output/disk.hpp"

#include <fmt/core.h>

namespace lockstep::cli {
namespace {

std::string bytes(double count) {
    return readable(count, "B", 3);
}

std::string memory_text(const Memory& memory) {
    return bytes(memory.host) + (memory.device > 0 ? ", and " + bytes(memory.device) + " on the GPU" : "");
}

Rows facts_of(const Plan& plan) {
    const Estimate estimate = plan.problem->estimate();
    const Timekeeping timekeeping = plan.problem->timekeeping();
    Rows rows{{"physics", plan.module->name}, {"size", fmt::format("{:.0f} {}", estimate.items, plan.items)}};
    for (const Fact& fact : estimate.facts) {
        rows.push_back({fact.name, fact.text});
    }
    if (timekeeping.end != Timekeeping::End::timeless) {
        rows.push_back({"step", readable(estimate.step, timekeeping.unit) + " at the start"});
    }
    if (const double steps = expected_steps(plan.settings, estimate); steps > 0) {
        rows.back().back() += timekeeping.shared_clock ? fmt::format(", so about {:.0f} steps", steps)
                                                       : fmt::format(", so about {:.2g} steps a {}", steps, plan.item);
    }
    rows.push_back({"back end", placement_line(plan.placement)});
    rows.push_back({"memory", memory_text(plan.placement.memory)});
    rows.push_back({"disk", bytes(disk_needed(plan))});
    return rows;
}

/// Each returns the disk that is needed.
double check_rows(Sweep sweep, const Options& options) {
    const CheckedSweep checked = check_sweep(sweep, options.request);
    print_line(fmt::format("{} is valid, in all {} rows of its sweep.", options.path.string(), sweep.rows()));
    const Arrangement arrangement = arrange(checked.needs, checked.needs, options.request, 0);
    print_table({{"back end", arrangement.line()},
                 {"most memory", memory_text(checked.most_memory(arrangement.placement.execution.backend))},
                 {"disk in all", bytes(checked.disk)}});
    print_line("The first row has " + sweep.described(0) + ".");
    Reading first = sweep.reading_of(0);
    Rows facts = facts_of(read_plan(first, all_modules(), arrangement.request));
    std::erase_if(facts, [](const auto& row) { return row[0] == "back end"; });
    print_table(facts);
    return checked.disk;
}

double check_run(Reading reading, const Options& options) {
    const Plan plan = plan_scenario(reading, options.request);
    print_line(options.path.string() + " is valid.");
    print_table(facts_of(plan));
    return disk_needed(plan);
}

} // namespace

int check_command(const Options& asked) {
    Options options = asked;
    options.request.only_looks = true;
    const Node document = open_document(options.path, options.overrides);
    const std::filesystem::path folder = options.path.parent_path();
    const double needed =
        is_sweep(document) ? check_rows({document, folder}, options) : check_run({document, folder}, options);
    if (const double available = disk_available({"."}); needed > available) {
        print_warning(fmt::format("only {} of disk is free here, so the run needs another folder or less output",
                                  bytes(available)));
    }
    return done;
}

} // namespace lockstep::cli
