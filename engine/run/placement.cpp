#include "engine/run/placement.hpp"

#include "engine/compute/collectives.hpp"
#include "engine/compute/machine.hpp"
#include "engine/scenario/units.hpp"

#include <fmt/core.h>

namespace lockstep {
namespace {

std::string shortage(const char* what, double needed, double available) {
    return fmt::format("the run needs {} of {}, but {} is free", readable(needed, "B", 3), what,
                       readable(available, "B", 3));
}

/// What the ranks on one machine, or on one GPU, need together.
double shared_need(const Ranks& ranks, std::uint64_t device, double own) {
    struct Need {
        std::uint64_t device;
        double bytes;
    };
    double sum = 0;
    for (const Need& need : all_gather(ranks, std::vector<Need>{{device, own}})) {
        sum += need.device == device ? need.bytes : 0;
    }
    return sum;
}

/// Why the GPUs cannot take the run, or nothing if they can.
std::string obstacle(const GpuSearch& search, const Memory& memory, const Ranks& ranks) {
    const double needed = shared_need(ranks, search.gpu ? search.gpu->identity : 0, memory.device + gpu_reserve);
    return first_said(ranks, !search.gpu ? search.why_none
                             : needed > search.gpu->free_memory
                                 ? shortage("GPU memory", needed, search.gpu->free_memory)
                                 : "");
}

} // namespace

int threads_for(const Request& request) {
    return request.threads > 0 ? request.threads : usable_cores();
}

GpuSearch find_gpu(const Request& request) {
    const std::optional<Gpu> seen = request.only_looks ? glance_at_gpu() : std::nullopt;
    return seen ? GpuSearch{seen, ""} : find_gpu();
}

bool is_weighed(const Request& request) {
    return !request.backend && !request.prefers_gpu && !request.waits_for_gpu && !request.ranks.are_many() &&
           has_gpu_driver();
}

bool gains_from_gpu(const Effort& effort, int threads) {
    return gpu_start + effort.on_gpu() < effort.on_cpu(threads);
}

Placement place_on_cpu(const Problem& problem, const RunSettings& settings, const Request& request) {
    return {{Backend::cpu, settings.precision, threads_for(request), request.ranks},
            processor_name(),
            request.backend == Backend::cpu ? "as asked" : no_gain_on_gpu,
            problem.memory(Backend::cpu, settings)};
}

void refuse_gpu(const std::string& why_not) {
    throw RunFailure("the cuda back end cannot be used: " + why_not);
}

void try_gpu(Placement& placement, const Problem& problem, const RunSettings& settings, const Request& request) {
    const GpuSearch search = find_gpu(request);
    const Memory on_gpu = problem.memory(Backend::cuda, settings);
    const std::string why_not = obstacle(search, on_gpu, request.ranks);
    if (why_not.empty()) {
        placement.execution.backend = Backend::cuda;
        placement.device = search.gpu->name;
        placement.reason = request.backend ? "as asked" : "because a GPU was found";
        placement.memory = on_gpu;
    } else if (request.backend) {
        refuse_gpu(why_not);
    } else if (request.waits_for_gpu && on_any(request.ranks, search.gpu || search.is_full)) {
        throw RunFailure("the run began on a GPU, and " + why_not + "; try later, or go on with --backend cpu");
    } else {
        placement.reason = "because " + why_not;
    }
}

Placement place(const Problem& problem, const RunSettings& settings, const Request& request) {
    const Ranks& ranks = request.ranks;
    Placement placement = place_on_cpu(problem, settings, request);
    if (request.backend != Backend::cpu) {
        try_gpu(placement, problem, settings, request);
    }
    if (placement.memory.device > request.most_memory) {
        refuse_gpu(shortage("GPU memory", placement.memory.device, request.most_memory));
    }
    const double available = std::min(available_memory(), request.most_memory); // before any rank goes on to allocate
    if (const double needed = shared_need(ranks, ranks.node, placement.memory.host); needed > available) {
        throw RunFailure(shortage("memory", needed, available) + "; make the model smaller" +
                         (ranks.are_many() ? ", or spread the ranks over more nodes" : ""));
    }
    return placement;
}

} // namespace lockstep
