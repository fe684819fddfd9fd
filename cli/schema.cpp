#include "output/schema.hpp"

#include "cli/commands.hpp"
#include "cli/modules.hpp"
#include "cli/terminal.hpp"

namespace lockstep::cli {

int schema_command(const Options& /*options*/) {
    print_line(json_schema(scenario_shape(all_modules()), all_modules()));
    return done;
}

} // namespace lockstep::cli
