// A library to preload, which makes one change to the file system go wrong. Each is known by a text such as
// "rename out/summary.json". LOCKSTEP_FAULT is one of:
//   list          prints each text
//   kill N PART   sends SIGKILL before the Nth change whose text holds PART, or halfway through it if it is a write
//   full N PART   fails that write, and all later ones, as a full disk does
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <functional>
#include <sstream>
#include <string>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

namespace {

struct Fault {
    std::string kind;
    long number = 0;
    std::string part;
};

const Fault& fault() {
    static const auto* asked = [] { // it must outlive the program's own statics
        auto* read = new Fault;
        const char* text = std::getenv("LOCKSTEP_FAULT");
        std::istringstream(text != nullptr ? text : "") >> read->kind >> read->number >> read->part;
        return read;
    }();
    return *asked;
}

std::atomic<long> changes{0};

/// Returns whether the disk is full.
bool before(
    const std::string& change, const std::function<void()>& do_half = [] {}) {
    if (fault().kind == "list") {
        std::fprintf(stderr, "change: %s\n", change.c_str());
    }
    if (change.find(fault().part) != std::string::npos && ++changes == fault().number && fault().kind == "kill") {
        do_half();
        kill(getpid(), SIGKILL);
    }
    return fault().kind == "full" && changes >= fault().number;
}

/// `write(count)` writes that much.
ssize_t write_to(int descriptor, std::size_t count, const std::function<ssize_t(std::size_t)>& write) {
    struct stat status {};
    if (descriptor > STDERR_FILENO && fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
        std::array<char, 4096> path{};
        const bool is_named =
            readlink(("/proc/self/fd/" + std::to_string(descriptor)).c_str(), path.data(), path.size() - 1) > 0;
        if (is_named && before(std::string("write ") + path.data(), [&] { write(count / 2); })) {
            errno = ENOSPC;
            return -1;
        }
    }
    return write(count);
}

template <class Function>
Function* next(Function* /*own*/, const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved
extern "C" {

ssize_t write(int descriptor, const void* bytes, std::size_t count) {
    return write_to(descriptor, count, [&](std::size_t part) { return next(write, "write")(descriptor, bytes, part); });
}

ssize_t writev(int descriptor, const iovec* blocks, int count) {
    return write_to(descriptor, count,
                    [&](std::size_t part) { return next(writev, "writev")(descriptor, blocks, int(part)); });
}

ssize_t pwrite(int descriptor, const void* bytes, std::size_t count, off_t offset) {
    return write_to(descriptor, count,
                    [&](std::size_t part) { return next(pwrite, "pwrite")(descriptor, bytes, part, offset); });
}

ssize_t pwrite64(int descriptor, const void* bytes, std::size_t count, off64_t offset) {
    return pwrite(descriptor, bytes, count, offset);
}

int rename(const char* from, const char* to) noexcept {
    before(std::string("rename ") + to);
    return next(rename, "rename")(from, to);
}

int remove(const char* path) noexcept {
    before(std::string("remove ") + path);
    return next(remove, "remove")(path);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
