#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace lockstep {

/// Calls `look` now and then on a thread of its own, for as long as it lives.
class Lookout {
public:
    Lookout(std::chrono::milliseconds interval, const std::function<void()>& look)
        : thread_([this, interval, look](const std::stop_token& ending) {
              std::unique_lock lock(mutex_);
              while (!alarm_.wait_for(lock, ending, interval, [&] { return ending.stop_requested(); })) {
                  look();
              }
          }) {}

private:
    std::mutex mutex_;
    std::condition_variable_any alarm_;
    std::jthread thread_; ///< last, so that it ends before what it uses
};

} // namespace lockstep
