#include "engine/run/assistant.hpp"

#include "engine/compute/cpu.hpp"
#include "engine/compute/failure.hpp"
#include "engine/run/signals.hpp"

#include <array>
#include <csignal>
#include <cstring>
#include <optional>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

namespace lockstep {
namespace {

/// What comes before a text.
struct Heading {
    std::size_t length;
    std::size_t signal;
};

/// Calls `send` or `recv` until all bytes have passed. Returns false if the other end is gone.
template <class Byte, class Call>
bool pass_all(int socket, Byte* bytes, std::size_t count, Call call) {
    while (count > 0) {
        const ssize_t passed = call(socket, bytes, count, MSG_NOSIGNAL);
        if (passed == 0 || (passed < 0 && errno != EINTR)) {
            return false;
        }
        bytes += std::max<ssize_t>(passed, 0);
        count -= std::max<ssize_t>(passed, 0);
    }
    return true;
}

bool send_text(int socket, const std::string& text) {
    const Heading heading{text.size(), std::size_t(stop_signal())};
    return pass_all(socket, reinterpret_cast<const char*>(&heading), sizeof(heading), send) &&
           pass_all(socket, text.data(), text.size(), send);
}

std::optional<std::string> receive_text(int socket) {
    Heading heading{};
    if (!pass_all(socket, reinterpret_cast<char*>(&heading), sizeof(heading), recv)) {
        return std::nullopt;
    }
    note_signal(int(heading.signal));
    std::string text(heading.length, 0);
    return pass_all(socket, text.data(), text.size(), recv) ? std::optional(std::move(text)) : std::nullopt;
}

/// It never returns to the caller's frames, whose clearing up is the parent's.
[[noreturn]] void serve(int socket, pid_t parent,
                        const std::function<std::string(const std::string&)>& answer) noexcept {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() == parent) {
        while (const std::optional<std::string> question = receive_text(socket)) {
            send_text(socket, answer(*question));
        }
    }
    _exit(0);
}

[[noreturn]] void fail_to_start() {
    throw RunFailure(std::string("cannot start a process for the rows: ") + std::strerror(errno) + "; lower --jobs");
}

} // namespace

Assistant::Assistant(const std::function<std::string(const std::string&)>& answer) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        fail_to_start();
    }
    Cpu::dismiss_threads();
    const pid_t parent = getpid();
    process_ = fork();
    if (process_ == 0) {
        serve(ends[1], parent, answer);
    }
    socket_ = ends[0];
    close(ends[1]);
    if (process_ < 0) {
        close(socket_);
        fail_to_start();
    }
}

Assistant::~Assistant() {
    shutdown(socket_, SHUT_RDWR); // later assistants hold this end too, so to close it would not tell it
    close(socket_);
    if (process_ > 0) {
        waitpid(process_, nullptr, 0);
    }
}

std::string Assistant::ask(const std::string& question) {
    constexpr int milliseconds_between_looks = 20;
    if (!send_text(socket_, question)) {
        fail();
    }
    for (pollfd ready{socket_, POLLIN, 0}; poll(&ready, 1, milliseconds_between_looks) <= 0;) {
        if (stop_signal() != 0) {
            kill(process_, stop_signal());
        }
    }
    std::optional<std::string> answer = receive_text(socket_);
    if (!answer) {
        fail();
    }
    return std::move(*answer);
}

void Assistant::fail() {
    note_signal(SIGTERM);
    int status = 0;
    if (process_ > 0) {
        waitpid(std::exchange(process_, 0), &status, 0);
    }
    const std::string how = WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "ended";
    throw RunFailure("the process of a row is gone (" + how + "); if memory ran out, resume with fewer --jobs");
}

} // namespace lockstep
