#include "engine/compute/cuda.cuh"

#include <cub/device/device_radix_sort.cuh>

namespace lockstep {

void Cuda::sort(std::uint64_t* keys, std::size_t count, int low_bit, int high_bit) const {
    if (count < 2 || high_bit <= low_bit) {
        return;
    }
    cudaStream_t stream = stream_.get();
    const auto borrow = [stream](std::size_t bytes) {
        void* block = nullptr;
        check_cuda(cudaMallocAsync(&block, bytes, stream), "allocating memory to sort in");
        return std::shared_ptr<void>(block, [stream](void* held) { cudaFreeAsync(held, stream); });
    };
    const auto spare = borrow(count * sizeof(std::uint64_t));
    cub::DoubleBuffer<std::uint64_t> buffers(keys, static_cast<std::uint64_t*>(spare.get()));
    std::size_t bytes = 0;
    const auto sort_in = [&](void* workspace) {
        check_cuda(cub::DeviceRadixSort::SortKeys(workspace, bytes, buffers, count, low_bit, high_bit, stream),
                   "sorting");
    };
    sort_in(nullptr); // only asks for the size
    sort_in(borrow(bytes).get());
    if (buffers.Current() != keys) {
        start_copy(keys, buffers.Current(), count * sizeof(std::uint64_t));
    }
}

} // namespace lockstep
