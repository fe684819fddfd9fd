#include "tests/support/full_gpu.hpp"

#include <vector>

namespace lockstep::test {

std::shared_ptr<void> fill_gpu() {
    auto blocks = std::make_shared<std::vector<std::shared_ptr<void>>>();
    cudaMemPool_t pool = nullptr;
    cudaDeviceSynchronize();
    if (cudaDeviceGetDefaultMemPool(&pool, 0) == cudaSuccess) {
        cudaMemPoolTrimTo(pool, 0);
    }
    for (std::size_t bytes = std::size_t(1) << 36; bytes >= 256; bytes /= 4) {
        for (void* block = nullptr; cudaMalloc(&block, bytes) == cudaSuccess;) {
            blocks->emplace_back(block, cudaFree);
        }
    }
    for (std::size_t bytes = std::size_t(1) << 24; bytes >= 256; bytes /= 4) { // what the pool could not give back
        for (void* block = nullptr; cudaMallocAsync(&block, bytes, nullptr) == cudaSuccess;) {
            blocks->emplace_back(block, cudaFree);
        }
    }
    cudaGetLastError();
    return blocks;
}

} // namespace lockstep::test
