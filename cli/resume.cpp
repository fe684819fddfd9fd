#include "cli/launch.hpp"
#include "cli/terminal.hpp"
#include "engine/run/signals.hpp"
#include "output/summary_file.hpp"

namespace lockstep::cli {
namespace {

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

/// The run's own back end gives the bytes of an unbroken run, so it is kept where it can be.
Request request_for(const Options& options, Backend earlier) {
    Request request = options.request;
    if (!options.backend_given && earlier == Backend::cpu) {
        request.backend = Backend::cpu;
    }
    return request;
}

} // namespace

int resume_command(const Options& options) {
    catch_stop_signals();
    const Layout layout{options.path};
    const Summary earlier = read_summary(layout.summary());
    require_only_later_changes(options.overrides);
    if (earlier.status == Summary::Status::finished && options.overrides.empty()) {
        if (!options.quiet) {
            print_line("The run is finished. To extend it, give a later end with --set time.end=...");
        }
        return done;
    }
    // A run that was killed before its first checkpoint starts again. One that is known to have got further does not.
    const bool had_checkpoint =
        earlier.status == Summary::Status::finished || earlier.status == Summary::Status::stopped;
    if (had_checkpoint && !std::filesystem::exists(layout.checkpoint())) {
        throw InputError(layout.checkpoint().string() + ": it is missing, so the run cannot go on");
    }
    Reading reading = open_scenario(layout.scenario(), options.overrides);
    Plan plan = plan_scenario(reading, request_for(options, earlier.execution.backend));
    if (plan.placement.execution.backend != earlier.execution.backend) {
        print_warning("the run began on another back end, so it will differ from an unbroken one by rounding");
    } else if (!options.backend_given) {
        plan.placement.reason = "as before";
    }
    return launch(plan, layout, RunFolder::Mode::resume, options.quiet);
}

} // namespace lockstep::cli
