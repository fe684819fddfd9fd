#include "cli/launch.hpp"

#include "cli/modules.hpp"
#include "cli/outcome.hpp"
#include "cli/report.hpp"
#include "cli/terminal.hpp"
#include "engine/run/fingerprint.hpp"
#include "engine/run/overrides.hpp"
#include "engine/run/signals.hpp"
#include "engine/run/sweep.hpp"
#include "engine/scenario/text.hpp"
#include "engine/scenario/units.hpp"
#include "engine/scenario/yaml.hpp"
#include "output/disk.hpp"

#include <fmt/core.h>

namespace lockstep::cli {

const SecondMethod& second_method_of(const Module& module, const std::string& name) {
    const std::optional<SecondMethod>& method = module.second_method;
    if (!method || (!name.empty() && lower_case(name) != method->name)) {
        throw InputError(fmt::format("{} has no method {}", module.name, in_quotes(name)),
                         method ? "its second method is " + method->name : "leave --method out");
    }
    return *method;
}

std::vector<std::string> module_names() {
    std::vector<std::string> names;
    for (const Module& module : all_modules()) {
        names.push_back(module.name);
    }
    return names;
}

const Module& module_named(const std::string& physics) {
    for (const Module& module : all_modules()) {
        if (lower_case(physics) == module.name) {
            return module;
        }
    }
    throw InputError("unknown physics " + in_quotes(physics), suggestion(physics, module_names()));
}

Node open_document(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
    Node document = read_yaml(file);
    for (const std::string& path : fix_swept_keys(document, overrides)) {
        print_warning(fmt::format("--set gives {} one value, so it is not swept", path));
    }
    apply_overrides(document, overrides);
    return document;
}

Node open_stored_document(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
    Node document = read_stored_yaml(file);
    apply_overrides(document, overrides);
    return document;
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

void require_disk(double needed, const Layout& layout) {
    if (const double available = disk_available(layout); needed > available) {
        throw RunFailure(
            fmt::format("the run needs {} of disk, but {} is free for {}; write fields or series less often, or "
                        "choose another folder with -o",
                        readable(needed, "B", 3), readable(available, "B", 3), layout.folder.string()));
    }
}

void require_only_later_changes(const std::vector<std::string>& overrides) {
    for (const std::string& assignment : overrides) {
        const std::string path = path_of_override(assignment);
        if (!may_change_on_resume(path) && !path.ends_with(".file")) { // a moved file is known by its hash
            throw InputError("--set " + assignment +
                                 ": a run that goes on may change only time.end, time.steps, "
                                 "output.checkpoint, title and the path of an input file",
                             "start a new run for any other change");
        }
    }
}

bool waits_for_gpu(const Options& options, Backend earlier) {
    return !options.backend_given && earlier == Backend::cuda;
}

Request request_to_resume(const Options& options, Backend earlier) {
    Request request = options.request;
    if (!options.backend_given && earlier == Backend::cpu) {
        request.backend = Backend::cpu;
    }
    request.waits_for_gpu = waits_for_gpu(options, earlier);
    return request;
}

Request for_single_run(Request request, const Options& options) {
    if (options.shard) {
        throw InputError("--shard: " + options.path.string() +
                             " is one run, and only the rows of a sweep are shared so",
                         "leave it out, or add a sweep");
    }
    request.ranks = options.ranks;
    return request;
}

RunFolder::Description description_of(const Plan& plan) {
    return {plan.scenario, plan.outputs, plan.problem->timekeeping().unit, view_script(*plan.module)};
}

int launch(const Plan& plan, const Layout& layout, RunFolder::Mode mode, const Options& options) {
    if (!options.ranks.is_first()) {
        NoStore nowhere;
        run(plan, nowhere);
        return done;
    }
    require_disk(disk_needed(plan), layout);
    const std::string time_unit = plan.problem->timekeeping().unit;
    const bool quiet = options.quiet;
    RunFolder folder(layout, mode, description_of(plan));
    if (!quiet) {
        print_line((plan.title.empty() ? "" : plan.title + "\n") + "Back end: " + placement_line(plan.placement));
        print_facts(plan);
    }
    Summary summary;
    try {
        summary = run_watched(plan, folder, quiet, !quiet);
    } catch (const RunFailure&) {
        if (options.report && std::filesystem::exists(layout.results())) {
            add_report(layout.folder); // which shows what led up to it
        }
        throw;
    }
    if (summary.status == Summary::Status::stopped) {
        const std::string place = fmt::format(
            " at {}step {}", summary.shared_clock ? "t = " + readable(summary.now.time, time_unit) + ", " : "",
            summary.now.steps);
        print_line(fmt::format("Stopped{}, with a checkpoint. To go on: lockstep resume {}",
                               summary.has_time() ? place : "", shell_word(layout.folder)));
        return signalled + stop_signal();
    }
    if (quiet) {
        std::ranges::for_each(misses_of(summary), print_warning);
    } else {
        print_outcome(summary);
    }
    if (options.report) {
        add_report(layout.folder);
    }
    if (!quiet) {
        print_files(layout);
        print_how_to_see(layout.folder);
    }
    return done;
}

} // namespace lockstep::cli
