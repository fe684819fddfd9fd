#pragma once

#include "engine/compute/arrays.hpp"
#include "engine/compute/execution.hpp"
#include "engine/compute/maths.hpp"

#include <algorithm>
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

/// The device that is current belongs to a thread, so any thread that may be new to CUDA calls this.
void choose_own_device();

template <class Body>
__global__ void for_each_kernel(int count, Body body) {
    const std::int64_t index = std::int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (index < count) {
        body(int(index));
    }
}

template <class Body>
__global__ void for_each_job_kernel(std::int64_t count, const __grid_constant__ Body body) {
    const std::int64_t stride = std::int64_t(gridDim.x) * blockDim.x;
    for (std::int64_t index = std::int64_t(blockIdx.x) * blockDim.x + threadIdx.x; index < count; index += stride) {
        body(index);
    }
}

/// In a kernel from `Cuda::launch_early`: waits until the kernel before it has ended, and lets the next one start.
__device__ __forceinline__ void follow_last_kernel() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;\n griddepcontrol.launch_dependents;" : : : "memory");
#endif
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
    Cuda(Cuda&&) = default;
    ~Cuda();

    /// An array of zeros that lives as long as the back end, or until it is released.
    template <class T>
    T* allocate(std::size_t count) {
        return static_cast<T*>(allocate_bytes(count * sizeof(T)));
    }

    void release(const void* array);

    [[nodiscard]] std::size_t allocated_bytes() const { return allocated_bytes_; }

    template <class T>
    void upload(T* array, std::span<const T> values) const {
        copy_to_gpu(array, values.data(), values.size_bytes());
    }

    /// The values on the host, once the work launched so far is done.
    template <class T>
    HostView<T> view(const T* array, std::size_t count) const {
        std::shared_ptr<T[]> values = std::make_unique_for_overwrite<T[]>(count);
        copy_to_host(values.get(), array, count * sizeof(T));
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

    /// The same for a kernel that may start while the last one runs, where the GPU allows that. Until it calls
    /// `follow_last_kernel`, it may only read, and only what the last one does not write.
    template <class... Arguments>
    void launch_early(void (*kernel)(Arguments...), const LaunchShape& shape, Arguments... arguments) const {
        void* addresses[] = {&arguments...};
        launch_early(reinterpret_cast<const void*>(kernel), shape, addresses);
    }

    /// Calls `body(index)` for each index below `count`, in any order.
    template <class Body>
    void for_each(int count, const Body& body) const {
        constexpr unsigned threads = 128;
        if (count > 0) {
            launch(for_each_kernel<Body>, {maths::parts_to_cover(unsigned(count), threads), threads}, count, body);
        }
    }

    /// The same for a body that is long, or a count that is large.
    template <class Body>
    void for_each_job(std::int64_t count, const Body& body) const {
        constexpr std::int64_t threads = 64;
        if (count > 0) {
            const auto blocks = unsigned(std::min<std::int64_t>(maths::parts_to_cover(count, threads), 1 << 18));
            launch(for_each_job_kernel<Body>, {blocks, threads}, count, body);
        }
    }

    /// Launches a kernel whose blocks all run at once, so that they may wait at a `GridBarrier`. The arguments must
    /// have the very types of its parameters.
    template <class... Arguments>
    void launch_team(const void* kernel, const LaunchShape& shape, Arguments... arguments) const {
        if (shape.shared_bytes > 48 << 10) { // so much needs no asking
            allow_all_shared_memory(kernel);
        }
        void* addresses[] = {&arguments...};
        check_cuda(cudaLaunchCooperativeKernel(kernel, shape.blocks, shape.threads, addresses, shape.shared_bytes,
                                               stream_.get()),
                   "launching a kernel");
    }

    /// The most blocks for `launch_team`, of so many threads and bytes of shared memory.
    [[nodiscard]] int largest_team(const void* kernel, int threads, std::size_t shared_bytes) const;

    /// The kernel called `name` in machine code from `compile_for_gpu`. It lives as long as the back end.
    const void* load_kernel(const std::vector<char>& code, const char* name);

    /// Sorts keys by their bits from `low_bit` to below `high_bit`. Keys that are equal in those keep their order.
    void sort(std::uint64_t* keys, std::size_t count, int low_bit, int high_bit) const;

    /// Does `work` so many times. Its launches are recorded as a graph at the first call and replayed from then on, so
    /// they must be the same at every call. The kernels themselves return at once when `*idle` is set.
    void repeat(std::int64_t times, const bool* idle, const std::function<void()>& work);

    /// What `work` launches follows all so far. Later launches run beside it, with less priority, until `join`.
    void aside(const std::function<void()>& work);
    void join() const;

    void wait() const;

    [[nodiscard]] int capability() const;
    [[nodiscard]] int multiprocessors() const;

    /// Those that a team may fill. A team starts only when all its blocks can, so runs side by side each take a share.
    [[nodiscard]] int multiprocessors_of_team() const;

    [[nodiscard]] std::size_t shared_memory_per_block() const;

private:
    template <class Handle>
    using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cudaError_t (*)(Handle)>;

    struct Block {
        std::shared_ptr<void> memory;
        std::size_t bytes;
        bool is_freed_in_stream; ///< and so after the work that is launched there
    };

    void* allocate_bytes(std::size_t bytes);
    void copy_to_gpu(void* array, const void* values, std::size_t bytes) const;
    void copy_to_host(void* values, const void* array, std::size_t bytes) const;
    void start_copy(void* to, const void* from, std::size_t bytes) const;
    void launch_early(const void* kernel, const LaunchShape& shape, void** arguments) const;
    void wait_quietly() const;
    void make_side_stream();
    void record(const std::function<void()>& work);
    void allow_all_shared_memory(const void* kernel) const;

    std::shared_ptr<CUstream_st> stream_;
    std::shared_ptr<CUstream_st> side_stream_;
    Owned<cudaEvent_t> forked_{nullptr, cudaEventDestroy};
    Owned<cudaEvent_t> side_done_{nullptr, cudaEventDestroy};
    Owned<cudaGraphExec_t> graph_{nullptr, cudaGraphExecDestroy};
    std::vector<Block> blocks_;
    std::vector<std::shared_ptr<void>> libraries_;
    std::size_t allocated_bytes_ = 0;
    bool has_pool_ = false;
};

} // namespace lockstep
