#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "engine/compute/machine.hpp"
#include "engine/compute/transport.hpp"
#include "engine/scenario/units.hpp"

#include <fmt/core.h>

namespace lockstep::cli {

int devices_command(const Options& /*options*/) {
    const GpuSearch search = find_gpu();
    std::string cuda = "not available: " + search.why_none;
    if (const auto& gpu = search.gpu) {
        cuda = fmt::format("{}, compute capability {}.{}, {} of {} free", gpu->name, gpu->capability / 10,
                           gpu->capability % 10, readable(gpu->free_memory, "B", 3), readable(gpu->memory, "B", 3));
    }
    print_table({{"cpu", fmt::format("{}, {} threads, {} free", processor_name(), usable_cores(),
                                     readable(available_memory(), "B", 3))},
                 {"cuda", cuda},
                 {"auto", search.gpu ? "chooses cuda, for a run that is large enough to gain" : "chooses cpu"},
                 {"mpi", mpi_library().empty() ? "not in this build" : mpi_library()}});
    return done;
}

} // namespace lockstep::cli
