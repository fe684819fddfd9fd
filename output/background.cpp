#include "output/background.hpp"

namespace lockstep {

Background::Background() : thread_([this] { serve(); }) {}

Background::~Background() {
    {
        const std::scoped_lock lock(mutex_);
        closing_ = true;
    }
    changed_.notify_all();
    thread_.join();
}

void Background::submit(std::size_t bytes, std::function<void()> work) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return held_bytes_ <= queue_bytes; });
    rethrow_failure();
    held_bytes_ += bytes;
    jobs_.push_back({bytes, std::move(work)});
    changed_.notify_all();
}

void Background::wait() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return jobs_.empty(); });
    rethrow_failure();
}

void Background::rethrow_failure() const {
    if (failure_) {
        std::rethrow_exception(failure_);
    }
}

void Background::serve() {
    std::unique_lock lock(mutex_);
    while (true) {
        changed_.wait(lock, [this] { return closing_ || !jobs_.empty(); });
        if (jobs_.empty()) {
            return;
        }
        const auto work = std::move(jobs_.front().work);
        std::exception_ptr failure = failure_;
        lock.unlock();
        try {
            if (!failure) {
                work();
            }
        } catch (...) {
            failure = std::current_exception();
        }
        lock.lock();
        failure_ = failure;
        held_bytes_ -= jobs_.front().bytes;
        jobs_.pop_front();
        changed_.notify_all();
    }
}

} // namespace lockstep
