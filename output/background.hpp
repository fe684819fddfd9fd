#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace lockstep {

/// A thread that does jobs in order, so that files are written while stepping goes on. Once a job has thrown, the rest
/// are dropped, and `submit` and `wait` throw the same.
class Background {
public:
    static constexpr std::size_t queue_bytes = std::size_t(256) << 20;

    Background();
    ~Background();
    Background(const Background&) = delete;
    Background& operator=(const Background&) = delete;

    /// `bytes` is the memory that the job holds. It waits while the unfinished jobs hold more than `queue_bytes`.
    void submit(std::size_t bytes, std::function<void()> work);

    /// Returns when all jobs are done.
    void wait();

private:
    struct Job {
        std::size_t bytes;
        std::function<void()> work;
    };

    void serve();
    void rethrow_failure() const;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Job> jobs_; ///< the first is the one under way
    std::size_t held_bytes_ = 0;
    std::exception_ptr failure_;
    bool closing_ = false;
    std::thread thread_;
};

} // namespace lockstep
