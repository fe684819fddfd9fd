#include "engine/compute/cuda.cuh"
#include "tests/engine/compute/on_backend.hpp"

namespace lockstep::test {

std::vector<Evaluations> evaluate_on_gpu(const std::vector<bytecode::Instruction>& formula, int count) {
    Cuda gpu;
    return evaluate_on(gpu, formula, count);
}

} // namespace lockstep::test
