#include "engine/run/assistant.hpp"

#include "engine/compute/failure.hpp"
#include "engine/run/signals.hpp"

#include <array>
#include <csignal>
#include <cstring>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

namespace lockstep {
namespace {

/// What comes before a report.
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

bool send_all(int socket, const void* bytes, std::size_t count) {
    return pass_all(socket, static_cast<const char*>(bytes), count, send);
}

bool receive_all(int socket, void* bytes, std::size_t count) {
    return pass_all(socket, static_cast<char*>(bytes), count, recv);
}

/// It never returns to the caller's frames, whose clearing up is the parent's.
[[noreturn]] void serve(int socket, pid_t parent, const std::function<std::string(std::size_t)>& work) noexcept {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (std::size_t job = 0; getppid() == parent && receive_all(socket, &job, sizeof(job));) {
        const std::string report = work(job);
        const Heading heading{report.size(), std::size_t(stop_signal())};
        send_all(socket, &heading, sizeof(heading));
        send_all(socket, report.data(), report.size());
    }
    _exit(0);
}

[[noreturn]] void fail_to_start() {
    throw RunFailure(std::string("cannot start a process for the rows: ") + std::strerror(errno) + "; lower --jobs");
}

} // namespace

Assistant::Assistant(const std::function<std::string(std::size_t)>& work) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        fail_to_start();
    }
    const pid_t parent = getpid();
    process_ = fork();
    if (process_ == 0) {
        serve(ends[1], parent, work);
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

std::string Assistant::ask(std::size_t job) {
    constexpr int milliseconds_between_looks = 20;
    if (!send_all(socket_, &job, sizeof(job))) {
        fail();
    }
    for (pollfd answer{socket_, POLLIN, 0}; poll(&answer, 1, milliseconds_between_looks) <= 0;) {
        if (stop_signal() != 0) {
            kill(process_, stop_signal());
        }
    }
    Heading heading{};
    if (!receive_all(socket_, &heading, sizeof(heading))) {
        fail();
    }
    std::string report(heading.length, 0);
    if (!receive_all(socket_, report.data(), report.size())) {
        fail();
    }
    note_signal(int(heading.signal));
    return report;
}

void Assistant::fail() {
    int status = 0;
    waitpid(std::exchange(process_, 0), &status, 0);
    const std::string how = WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "ended";
    throw RunFailure("the process of a row is gone (" + how + "); if memory ran out, resume with fewer --jobs");
}

} // namespace lockstep
