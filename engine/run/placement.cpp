#include "engine/run/placement.hpp"

#include "engine/compute/failure.hpp"
#include "engine/compute/machine.hpp"
#include "engine/scenario/units.hpp"

#include <fmt/core.h>

namespace lockstep {
namespace {

std::string shortage(const char* what, double needed, double available) {
    return fmt::format("the run needs {} of {}, but {} is free", readable(needed, "B", 3), what,
                       readable(available, "B", 3));
}

/// Why the GPU cannot take the run, or nothing if it can.
std::string obstacle(const GpuSearch& search, const Memory& memory) {
    if (!search.gpu) {
        return search.why_none;
    }
    return memory.device > search.gpu->free_memory ? shortage("GPU memory", memory.device, search.gpu->free_memory)
                                                   : "";
}

} // namespace

Placement place(const Problem& problem, const RunSettings& settings, const Request& request) {
    Placement placement{{Backend::cpu, settings.precision, request.threads > 0 ? request.threads : usable_cores()},
                        processor_name(),
                        "as asked",
                        problem.memory(Backend::cpu, settings)};
    if (request.backend != Backend::cpu) {
        const GpuSearch search = find_gpu();
        const Memory on_gpu = problem.memory(Backend::cuda, settings);
        const std::string why_not = obstacle(search, on_gpu);
        if (why_not.empty()) {
            placement.execution.backend = Backend::cuda;
            placement.device = search.gpu->name;
            placement.reason = request.backend ? "as asked" : "because a GPU was found";
            placement.memory = on_gpu;
        } else if (request.backend) {
            throw RunFailure("the cuda back end cannot be used: " + why_not);
        } else {
            placement.reason = "because " + why_not;
        }
    }
    if (placement.memory.host > available_memory()) {
        throw RunFailure(shortage("memory", placement.memory.host, available_memory()) + "; make the model smaller");
    }
    return placement;
}

} // namespace lockstep
