// Takes the place of the .cu files in a build without CUDA.
#include "engine/compute/ceilings.hpp"
#include "engine/compute/failure.hpp"
#include "engine/compute/machine.hpp"

namespace lockstep {

bool has_gpu_driver() {
    return false;
}

std::optional<Gpu> glance_at_gpu() {
    return std::nullopt;
}

void prepare_for_many_runs() {}

GpuSearch find_gpu() {
    return {std::nullopt, "this build has no CUDA (nvcc was not found, or LOCKSTEP_CUDA is off)"};
}

Ceilings measure_gpu_ceilings(Precision /*precision*/) {
    throw RunFailure(find_gpu().why_none);
}

} // namespace lockstep
