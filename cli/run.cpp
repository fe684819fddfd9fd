#include "cli/launch.hpp"
#include "engine/run/signals.hpp"

namespace lockstep::cli {

int run_command(const Options& options) {
    catch_stop_signals();
    Reading reading = open_scenario(options.path, options.overrides);
    const Plan plan = plan_scenario(reading, options.request);
    const Layout layout{options.output.empty() ? "runs" / options.path.stem() : options.output};
    return launch(plan, layout, options.force ? RunFolder::Mode::replace : RunFolder::Mode::create, options.quiet);
}

} // namespace lockstep::cli
