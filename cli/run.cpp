#include "cli/launch.hpp"
#include "cli/sweep.hpp"
#include "cli/terminal.hpp"
#include "engine/compute/collectives.hpp"
#include "engine/run/signals.hpp"
#include "output/sweep_folder.hpp"

namespace lockstep::cli {

int run_command(const Options& options) {
    catch_stop_signals();
    const Layout layout{options.run_folder()};
    Node document = open_document(options.path, options.overrides);
    if (is_sweep(document)) {
        return run_sweep({std::move(document), options.path.parent_path()}, {layout.folder}, options);
    }
    Reading reading(std::move(document), options.path.parent_path());
    const Plan plan = plan_scenario(reading, for_single_run(options.request, options));
    if (agreed_stop_signal(options.ranks) != 0 && on_any(options.ranks, !layout.own_files().empty())) {
        print_line("Stopped before the start; the earlier run is as it was.");
        return signalled + stop_signal();
    }
    if (const SweepLayout earlier{layout.folder}; options.force && options.ranks.is_first() && earlier.exists()) {
        require_disk(disk_needed(plan), layout);
        const FolderLock lock(layout.folder);
        remove_sweep(earlier);
    }
    return launch(plan, layout, options.force ? RunFolder::Mode::replace : RunFolder::Mode::create, options);
}

} // namespace lockstep::cli
