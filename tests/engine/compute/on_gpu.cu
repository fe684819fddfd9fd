#include "engine/compute/cuda.cuh"
#include "tests/engine/compute/on_backend.hpp"

#include <curand_kernel.h>

namespace lockstep::test {
namespace {

__global__ void count_differences(int* count) {
    const std::uint32_t index = blockIdx.x * blockDim.x + threadIdx.x;
    const uint4 theirs = curand_Philox4x32_10({index, ~index, 7 * index, 3}, {0x89abcdef, 0x01234567});
    const PhiloxWords ours = philox({index, ~index, 7 * index, 3}, 0x0123456789abcdef);
    atomicAdd(count, ours[0] != theirs.x || ours[1] != theirs.y || ours[2] != theirs.z || ours[3] != theirs.w);
}

} // namespace

int differences_from_curand() {
    Cuda gpu;
    int* count = gpu.allocate<int>(1);
    gpu.launch(count_differences, {1 << 16, 256}, count);
    return download(gpu, count, 1)[0];
}

std::vector<Evaluations> evaluate_on_gpu(const std::vector<bytecode::Instruction>& formula, int count) {
    Cuda gpu;
    return evaluate_on(gpu, formula, count);
}

} // namespace lockstep::test
