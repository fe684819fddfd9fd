#include "cli/arrangement.hpp"

#include "cli/terminal.hpp"
#include "engine/compute/machine.hpp"
#include "output/hdf5.hpp"

#include <fmt/core.h>

namespace lockstep::cli {
namespace {

bool gain_from_gpu(const std::vector<RowNeeds>& rows, int cores) {
    const Memory plenty{maths::infinity, maths::infinity};
    return schedule_on_gpu(rows, cores, plenty).seconds < schedule_on_cpu(rows, cores, plenty.host).seconds;
}

/// Puts it on the GPU, if there is one. Where that must not be given up, the rows themselves say what is wrong.
void look_for_gpu(Arrangement& arrangement, const std::vector<RowNeeds>& own, int cores) {
    const GpuSearch search = find_gpu(arrangement.request);
    Placement& placement = arrangement.placement;
    if (!search.gpu && !arrangement.request.backend && !(search.is_full && arrangement.request.prefers_gpu)) {
        placement.reason = "because " + search.why_none;
        return;
    }
    const Gpu gpu = search.gpu.value_or(Gpu{search.why_none});
    placement.execution.backend = Backend::cuda;
    placement.device = gpu.name;
    placement.reason = arrangement.request.backend ? "as asked" : "because a GPU was found";
    arrangement.jobs = schedule_on_gpu(own, cores, {available_memory(), gpu.free_memory}).jobs;
}

} // namespace

std::string Arrangement::line() const {
    return placement_line(placement) + (jobs > 1 ? fmt::format("; {} rows at a time", jobs) : "");
}

Arrangement arrange(const std::vector<RowNeeds>& rows, const std::vector<RowNeeds>& own, const Request& request,
                    int jobs) {
    const int cores = threads_for(request);
    const Precision precision = rows.empty() ? Precision::float32 : rows[0].precision;
    Arrangement arrangement{request,
                            {{Backend::cpu, precision}, "", request.backend ? "as asked" : no_gain_on_gpu, {}},
                            schedule_on_cpu(own, cores, available_memory()).jobs};
    if (request.backend != Backend::cpu && (!is_weighed(request) || gain_from_gpu(rows, cores))) {
        look_for_gpu(arrangement, own, cores);
    }
    Execution& execution = arrangement.placement.execution;
    if (jobs > 0) {
        arrangement.jobs = int(std::clamp<std::size_t>(own.size(), 1, jobs));
    }
    if (execution.backend == Backend::cuda && !hdf5::is_thread_safe()) {
        arrangement.jobs = 1;
    }
    execution.threads = arrangement.request.threads = std::max(1, cores / arrangement.jobs);
    arrangement.request.prefers_gpu = true;
    if (execution.backend == Backend::cpu) {
        arrangement.request.backend = Backend::cpu;
    }
    return arrangement;
}

} // namespace lockstep::cli
