#pragma once

#include <functional>
#include <string>
#include <sys/types.h>

namespace lockstep {

/// A copy of this process that answers one question at a time. It ends with this one, even if this one is killed.
class Assistant {
public:
    /// No other thread may be running, and this one must outlive it.
    explicit Assistant(const std::function<std::string(const std::string&)>& answer);
    ~Assistant();
    Assistant(const Assistant&) = delete;
    Assistant& operator=(const Assistant&) = delete;

    /// Waits for its answer. A stop signal of either process reaches the other. If it has died, this one is told to
    /// stop, and a RunFailure is thrown.
    std::string ask(const std::string& question);

private:
    [[noreturn]] void fail();

    int socket_ = -1;
    pid_t process_ = 0;
};

} // namespace lockstep
