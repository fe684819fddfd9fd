#pragma once

#include "engine/compute/arrays.hpp"
#include "engine/compute/execution.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace lockstep {

/// Calls `body(index)` in a loop that the compiler may vectorise. No pass may write what another reads.
template <class Body>
[[gnu::flatten]] inline void for_each_lane(int begin, int end, const Body body) {
#pragma omp simd
    for (int index = begin; index < end; ++index) {
        body(index);
    }
}

/// Asks for `count` values of each array, from index `first`, to be brought near. The processor's own prefetcher does
/// not follow a loop that takes a short piece from each row of a grid.
template <class... T>
inline void prefetch(int first, int count, const T*... arrays) {
    constexpr int cache_line = 64;
    constexpr int into_second_level = 2;
    for (int offset = 0; offset < count; offset += cache_line / int(std::max({sizeof(T)...}))) {
        (__builtin_prefetch(arrays + first + offset, 0, into_second_level), ...);
    }
}

/// The CPU back end. It has the same members as `Cuda`, so that a solver can be a template on either.
class Cpu {
public:
    explicit Cpu(int threads) : threads_(threads) {}

    /// For one pass of light work over so many items: a few are not worth waking the threads.
    static Cpu for_pass(std::size_t items, int threads) { return Cpu(items > 1 << 15 ? threads : 1); }

    [[nodiscard]] int threads() const { return threads_; }

    /// An array of zeros that lives as long as the back end, or until it is released.
    template <class T>
    T* allocate(std::size_t count) {
        return static_cast<T*>(allocate_bytes(count * sizeof(T)));
    }

    void release(const void* array);

    [[nodiscard]] std::size_t allocated_bytes() const { return allocated_bytes_; }

    template <class T>
    void upload(T* array, std::span<const T> values) const {
        std::copy(values.begin(), values.end(), array);
    }

    /// The values on the host, good until the array is next written. Here that takes no copy.
    template <class T>
    HostView<T> view(const T* array, std::size_t /*count*/) const {
        return {HostView<T>(), array};
    }

    /// Calls `body(index)` for each index below `count`, in any order.
    template <class Body>
    void for_each(int count, const Body& body) const {
        constexpr int chunk = 2048; // fixed, so that what falls to a vector lane does not depend on the thread count
        for_each_task((count + chunk - 1) / chunk, [&](int task, int /*worker*/) {
            for_each_lane(task * chunk, std::min(count, (task + 1) * chunk), body);
        });
    }

    /// Shares tasks among the threads, with denormals flushed to zero. `worker` is below `threads()`, and no two tasks
    /// with the same one run at once, so it can pick a scratch buffer. If tasks throw, one exception is passed on.
    void for_each_task(int count, const std::function<void(int task, int worker)>& body) const;

    /// The same as `for_each` for a body that is long, or uses atomics. Denormals are kept, as on a GPU.
    template <class Body>
    void for_each_job(std::int64_t count, const Body& body) const {
        const std::int64_t chunk = count / (64 * threads_) + 1;
#pragma omp parallel for num_threads(threads_) schedule(dynamic, chunk) if (count > 64)
        for (std::int64_t index = 0; index < count; ++index) {
            body(index);
        }
    }

    /// Runs `body` on up to `members` threads at once, which may `meet`. It must not throw. Denormals are kept.
    static void as_team(int members, const std::function<void(int member, int members)>& body);

    /// Ends the threads that wait for work. A child of `fork` would wait for them in vain.
    static void dismiss_threads();

    /// Waits for the other members of the team.
    static void meet();

    /// Sorts keys by their bits from `low_bit` to below `high_bit`. Keys that are equal in those keep their order.
    void sort(std::uint64_t* keys, std::size_t count, int low_bit, int high_bit) const;

    /// Does `work` so many times, or until it has set `*idle`.
    template <class Work>
    void repeat(std::int64_t times, const bool* idle, const Work& work) const {
        for (std::int64_t pass = 0; pass < times && !*idle; ++pass) {
            work();
        }
    }

    /// Its work is done when a call returns.
    void wait() const {}

private:
    void* allocate_bytes(std::size_t bytes);

    struct Block {
        std::unique_ptr<void, void (*)(void*)> memory;
        const void* array;
        std::size_t bytes;
    };

    int threads_;
    std::vector<Block> blocks_;
    std::size_t allocated_bytes_ = 0;
};

} // namespace lockstep
