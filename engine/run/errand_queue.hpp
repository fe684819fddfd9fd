#pragma once

#include "engine/run/errands.hpp"
#include "engine/run/signals.hpp"

#include <csignal>
#include <exception>
#include <mutex>

namespace lockstep {

/// Gives out jobs and takes their reports, on any thread. The first failure is kept, and stops all as a signal would.
class ErrandQueue {
public:
    explicit ErrandQueue(const Errands& errands) : errands_(errands) {}

    template <class Step>
    void guarded(const Step& step) {
        try {
            step();
        } catch (const std::exception&) {
            const std::scoped_lock lock(mutex_);
            failure_ = failure_ ? failure_ : std::current_exception();
            note_signal(SIGTERM);
        }
    }

    std::optional<std::size_t> next() {
        std::optional<std::size_t> found;
        guarded([&] {
            const std::scoped_lock lock(mutex_);
            found = stop_signal() == 0 ? errands_.next() : std::nullopt;
        });
        return found;
    }

    void take(std::size_t job, const std::string& report) {
        guarded([&] {
            const std::scoped_lock lock(mutex_);
            errands_.take(job, report);
        });
    }

    /// Once all work has ended.
    void throw_if_failed() const {
        if (failure_) {
            std::rethrow_exception(failure_);
        }
    }

private:
    const Errands& errands_;
    std::mutex mutex_;
    std::exception_ptr failure_;
};

} // namespace lockstep
