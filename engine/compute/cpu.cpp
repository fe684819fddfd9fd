#include "engine/compute/cpu.hpp"

#include <atomic>
#include <cstdlib>
#include <exception>
#include <new>
#include <omp.h>
#include <sys/mman.h>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

namespace lockstep {
namespace {

constexpr std::size_t page = 4096;

/// While it lives, this thread takes denormal numbers for zero. On x86 each would cost a hundred cycles.
class FlushDenormals {
#ifdef __SSE__
public:
    FlushDenormals() {
        _mm_setcsr(saved_ | flush_results | flush_operands);
    }
    ~FlushDenormals() {
        _mm_setcsr(saved_);
    }
    FlushDenormals(const FlushDenormals&) = delete;
    FlushDenormals& operator=(const FlushDenormals&) = delete;

private:
    static constexpr unsigned flush_results = 0x8000;
    static constexpr unsigned flush_operands = 0x0040;
    unsigned saved_ = _mm_getcsr();
#endif
};

/// One worker's run of consecutive tasks, on a cache line of its own.
struct alignas(64) Share {
    std::atomic<int> next;
    int end = 0;
};

} // namespace

void prefer_huge_pages(void* block, std::size_t bytes) {
    constexpr std::size_t huge_page = 1 << 21;
    if (std::align(page, huge_page, block, bytes) != nullptr) {
        madvise(block, bytes / page * page, MADV_HUGEPAGE); // only advice, so a refusal changes nothing
    }
}

void* Cpu::allocate_bytes(std::size_t bytes) {
    constexpr std::size_t cache_line = 64;
    // Arrays start at different offsets within a page, or the same element of each would fight for one cache set.
    const std::size_t stagger = blocks_.size() * 5 * cache_line % page;
    std::size_t room = bytes + 2 * page;
    std::unique_ptr<void, void (*)(void*)> memory(std::calloc(room, 1), std::free);
    void* aligned = memory.get();
    if (aligned == nullptr) {
        throw std::bad_alloc();
    }
    std::align(page, bytes + stagger, aligned, room);
    prefer_huge_pages(aligned, bytes);
    allocated_bytes_ += bytes;
    void* array = static_cast<char*>(aligned) + stagger;
    blocks_.push_back({std::move(memory), array, bytes});
    return array;
}

void Cpu::release(const void* array) {
    const auto block = std::find_if(blocks_.rbegin(), blocks_.rend(), [&](const Block& b) { return b.array == array; });
    if (block != blocks_.rend()) {
        allocated_bytes_ -= block->bytes;
        blocks_.erase(std::next(block).base());
    }
}

void Cpu::as_team(int members, const std::function<void(int, int)>& body) {
#pragma omp parallel num_threads(members)
    body(omp_get_thread_num(), omp_get_num_threads());
}

void Cpu::dismiss_threads() {
    omp_pause_resource_all(omp_pause_soft);
}

void Cpu::meet() {
    if (omp_get_num_threads() > 1) {
#pragma omp barrier
    }
}

void Cpu::for_each_task(int count, const std::function<void(int, int)>& body) const {
    const int workers = std::min(threads_, count);
    if (workers <= 1) {
        [[maybe_unused]] const FlushDenormals flush;
        for (int task = 0; task < count; ++task) {
            body(task, 0);
        }
        return;
    }
    // Each worker starts on the same share at every call, whose data is in its cache, and then helps the others.
    std::vector<Share> shares(workers);
    for (int worker = 0; worker < workers; ++worker) {
        shares[worker].next = int(std::int64_t(count) * worker / workers);
        shares[worker].end = int(std::int64_t(count) * (worker + 1) / workers);
    }
    std::vector<std::exception_ptr> failures(workers);
#pragma omp parallel for num_threads(threads_) schedule(static, 1)
    for (int worker = 0; worker < workers; ++worker) {
        [[maybe_unused]] const FlushDenormals flush;
        for (int offset = 0; offset < workers; ++offset) {
            Share& share = shares[(worker + offset) % workers];
            for (int task = share.next++; task < share.end; task = share.next++) {
                try {
                    body(task, worker);
                } catch (...) {
                    failures[worker] = std::current_exception();
                }
            }
        }
    }
    for (const std::exception_ptr& failure : failures) {
        if (failure) {
            std::rethrow_exception(failure);
        }
    }
}

} // namespace lockstep
