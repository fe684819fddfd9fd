#include "cli/launch.hpp"
#include "cli/report.hpp"
#include "cli/sweep.hpp"
#include "cli/terminal.hpp"
#include "engine/run/signals.hpp"
#include "output/summary_file.hpp"

namespace lockstep::cli {

int resume_command(const Options& options) {
    catch_stop_signals();
    if (SweepLayout{options.path}.exists()) {
        return resume_sweep(options);
    }
    const Layout layout{options.path};
    Summary earlier = read_summary(layout.summary());
    const bool is_being_replaced = layout.has_next_scenario(); // or was killed as it began
    earlier.status = is_being_replaced ? Summary::Status::running : earlier.status;
    const Request request = for_single_run(request_to_resume(options, earlier.execution.backend), options);
    require_only_later_changes(options.overrides);
    if (earlier.status == Summary::Status::finished && options.overrides.empty()) {
        if (!options.quiet) {
            print_line("The run is finished. To extend it, give a later end with --set time.end=...");
        }
        if (options.report && options.ranks.is_first()) {
            add_report(layout.folder);
        }
        return done;
    }
    // A run that was killed before its first checkpoint starts again. One that is known to have got further does not.
    const bool had_checkpoint =
        earlier.status == Summary::Status::finished || earlier.status == Summary::Status::stopped;
    if (had_checkpoint && !std::filesystem::exists(layout.checkpoint())) {
        throw InputError(layout.checkpoint().string() + ": it is missing, so the run cannot go on");
    }
    const std::filesystem::path scenario = is_being_replaced ? layout.next_scenario() : layout.scenario();
    Reading reading(open_stored_document(scenario, options.overrides), layout.folder);
    Plan plan = plan_scenario(reading, request);
    if (plan.placement.execution.backend != earlier.execution.backend) {
        print_warning(other_backend_warning);
    } else if (!options.backend_given) {
        plan.placement.reason = "as before";
    }
    return launch(plan, layout, RunFolder::Mode::resume, options);
}

} // namespace lockstep::cli
