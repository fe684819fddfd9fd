#include "engine/compute/cuda.cuh"
#include "physics/walk/solver.hpp"

namespace lockstep::walk {

std::unique_ptr<Simulation> solver_on_gpu(const Setup& setup, Precision precision) {
    return solver_on(Cuda(), setup, precision);
}

} // namespace lockstep::walk
