#include "cli/launch.hpp"
#include "cli/terminal.hpp"
#include "engine/run/signals.hpp"

namespace lockstep::cli {

int run_command(const Options& options) {
    catch_stop_signals();
    Reading reading = open_scenario(options.path, options.overrides);
    const Plan plan = plan_scenario(reading, options.request);
    const Layout layout{options.output.empty() ? "runs" / options.path.stem() : options.output};
    if (stop_signal() != 0 && !layout.own_files().empty()) {
        print_line("Stopped before the start; the earlier run is as it was.");
        return signalled + stop_signal();
    }
    return launch(plan, layout, options.force ? RunFolder::Mode::replace : RunFolder::Mode::create, options.quiet);
}

} // namespace lockstep::cli
