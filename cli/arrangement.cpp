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

/// Puts it on the GPU, if that can take any row. Where it must not be given up, the rows themselves fail.
void look_for_gpu(Arrangement& arrangement, const std::vector<RowNeeds>& own, int cores) {
    const Request& request = arrangement.request;
    const GpuSearch search = find_gpu(request);
    const Gpu gpu = search.gpu.value_or(Gpu{"none usable"});
    const auto too_large = std::ranges::count_if(
        own, [&](const RowNeeds& row) { return row.on_gpu.device + gpu_reserve > gpu.free_memory; });
    const bool is_useless = !search.gpu || (too_large > 0 && too_large == std::ssize(own));
    const bool must_stay = request.backend || (request.prefers_gpu && (search.gpu || search.is_full));
    const std::string why_not = search.gpu ? "no row fits the GPU's free memory" : search.why_none;
    Placement& placement = arrangement.placement;
    if (is_useless && !must_stay) {
        placement.reason = "because " + why_not;
        return;
    }
    placement.execution.backend = Backend::cuda;
    placement.device = gpu.name;
    placement.reason = request.backend ? "as asked" : request.prefers_gpu ? "as before" : "because a GPU was found";
    if (too_large > 0) {
        placement.reason += ", but " + (is_useless ? why_not : fmt::format("{} rows do not fit it", too_large)) +
                            (request.backend ? "" : "; new rows take the CPU then");
    }
    arrangement.jobs = schedule_on_gpu(own, cores, {available_memory(), gpu.free_memory}).jobs;
}

} // namespace

std::string Arrangement::line() const {
    return placement_line(placement) + (jobs > 1 ? fmt::format("; {} rows at a time", jobs) : "");
}

int threads_to_read(const Request& request) {
    return hdf5::is_thread_safe() ? threads_for(request) : 1;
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
