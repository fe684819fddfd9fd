#pragma once

#include "engine/compute/arrays.hpp"
#include "engine/compute/execution.hpp"
#include "engine/compute/maths.hpp"

#include <cstdint>
#include <cuda_runtime.h>
#include <functional>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

namespace lockstep {

/// Throws a RunFailure that says what was being done, unless the call succeeded.
void check_cuda(cudaError_t status, const char* doing);

template <class Body>
__global__ void for_each_kernel(int count, Body body) {
    const std::int64_t index = std::int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (index < count) {
        body(int(index));
    }
}

struct LaunchShape {
    dim3 blocks;
    dim3 threads;
    std::size_t shared_bytes = 0;
};

/// The CUDA back end: one stream and the arrays used on it. It never synchronises the whole device.
class Cuda {
public:
    Cuda();

    /// An array of zeros that lives as long as the back end.
    template <class T>
    T* allocate(std::size_t count) {
        return static_cast<T*>(allocate_bytes(count * sizeof(T)));
    }

    [[nodiscard]] std::size_t allocated_bytes() const { return allocated_bytes_; }

    template <class T>
    void upload(T* array, std::span<const T> values) const {
        copy(array, values.data(), values.size_bytes());
    }

    /// The values on the host, once the work launched so far is done.
    template <class T>
    HostView<T> view(const T* array, std::size_t count) const {
        std::shared_ptr<T[]> values = std::make_unique_for_overwrite<T[]>(count);
        prefer_huge_pages(values.get(), count * sizeof(T));
        copy(values.get(), array, count * sizeof(T));
        return values;
    }

    template <class... Parameters, class... Arguments>
    void launch(void (*kernel)(Parameters...), const LaunchShape& shape, const Arguments&... arguments) const {
        if (shape.shared_bytes > 0) {
            allow_all_shared_memory(reinterpret_cast<const void*>(kernel));
        }
        kernel<<<shape.blocks, shape.threads, shape.shared_bytes, stream_.get()>>>(arguments...);
        check_cuda(cudaGetLastError(), "launching a kernel");
    }

    /// Calls `body(index)` for each index below `count`, in any order.
    template <class Body>
    void for_each(int count, const Body& body) const {
        constexpr unsigned threads = 128;
        if (count > 0) {
            launch(for_each_kernel<Body>, {maths::parts_to_cover(unsigned(count), threads), threads}, count, body);
        }
    }

    /// Does `work` so many times. Its launches are recorded as a graph at the first call and replayed from then on, so
    /// they must be the same at every call. The kernels themselves return at once when `*idle` is set.
    void repeat(std::int64_t times, const bool* idle, const std::function<void()>& work);

    void wait() const;

    [[nodiscard]] int multiprocessors() const;
    [[nodiscard]] std::size_t shared_memory_per_block() const;

private:
    template <class Handle>
    using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cudaError_t (*)(Handle)>;

    void* allocate_bytes(std::size_t bytes);
    void copy(void* to, const void* from, std::size_t bytes) const;
    void record(const std::function<void()>& work);
    void allow_all_shared_memory(const void* kernel) const;

    Owned<cudaStream_t> stream_{nullptr, cudaStreamDestroy};
    Owned<cudaGraphExec_t> graph_{nullptr, cudaGraphExecDestroy};
    std::vector<Owned<void*>> blocks_;
    std::size_t allocated_bytes_ = 0;
};

} // namespace lockstep
