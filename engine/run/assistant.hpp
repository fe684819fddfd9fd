#pragma once

#include <functional>
#include <string>
#include <sys/types.h>

namespace lockstep {

/// A copy of this process that does one job at a time. It ends with this one, even if this one is killed.
class Assistant {
public:
    /// No other thread may be running, and this one must outlive it.
    explicit Assistant(const std::function<std::string(std::size_t job)>& work);
    ~Assistant();
    Assistant(const Assistant&) = delete;
    Assistant& operator=(const Assistant&) = delete;

    /// Waits for its report. A stop signal of either process reaches the other. Throws a RunFailure if it has died.
    std::string ask(std::size_t job);

private:
    [[noreturn]] void fail();

    int socket_ = -1;
    pid_t process_ = 0;
};

} // namespace lockstep
