// Copies between the host and the GPU go through pinned buffers of our own. The driver would pass them all through its
// own, one thread at a time, and a copy that waits there for a kernel holds up those of every other run.
#include "engine/compute/cuda.cuh"
#include "engine/compute/machine.hpp"
#include "engine/compute/spares.hpp"

#include <cstring>
#include <future>

namespace lockstep {
namespace {

constexpr std::size_t buffer_bytes = 1 << 20;

std::shared_ptr<std::byte> borrow_buffer() {
    static Spares<std::byte> buffers;
    return buffers.borrow([] {
        void* buffer = nullptr;
        check_cuda(cudaHostAlloc(&buffer, buffer_bytes, cudaHostAllocPortable), "allocating memory for copies");
        return static_cast<std::byte*>(buffer);
    });
}

/// Calls `copy(buffer, offset, length)` for each part. The host's side is the slower, so a large array takes threads.
template <class Copy>
void in_parts(std::size_t bytes, const Copy& copy) {
    constexpr std::size_t most_threads = 8;
    const std::size_t parts = maths::parts_to_cover(bytes, buffer_bytes);
    static const std::size_t cores = usable_cores();
    const std::size_t threads = std::min({parts / 8 + 1, most_threads, cores});
    const auto copy_share = [&](std::size_t thread) {
        choose_own_device();
        const std::shared_ptr<std::byte> buffer = borrow_buffer();
        for (std::size_t part = parts * thread / threads; part < parts * (thread + 1) / threads; ++part) {
            copy(buffer.get(), part * buffer_bytes, std::min(buffer_bytes, bytes - part * buffer_bytes));
        }
    };
    std::vector<std::future<void>> helpers;
    for (std::size_t thread = 1; thread < threads; ++thread) {
        helpers.push_back(std::async(copy_share, thread));
    }
    if (parts > 0) {
        copy_share(0);
    }
    for (std::future<void>& helper : helpers) {
        helper.get();
    }
}

} // namespace

void Cuda::copy_to_gpu(void* array, const void* values, std::size_t bytes) const {
    in_parts(bytes, [&](std::byte* buffer, std::size_t offset, std::size_t length) {
        std::memcpy(buffer, static_cast<const std::byte*>(values) + offset, length);
        start_copy(static_cast<std::byte*>(array) + offset, buffer, length);
        wait();
    });
}

void Cuda::copy_to_host(void* values, const void* array, std::size_t bytes) const {
    in_parts(bytes, [&](std::byte* buffer, std::size_t offset, std::size_t length) {
        start_copy(buffer, static_cast<const std::byte*>(array) + offset, length);
        wait();
        std::memcpy(static_cast<std::byte*>(values) + offset, buffer, length);
    });
}

void Cuda::start_copy(void* to, const void* from, std::size_t bytes) const {
    check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_.get()), "copying");
}

} // namespace lockstep
