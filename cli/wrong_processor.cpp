// A program that was built on a cluster's login node may meet an older processor on a compute node.

#include "cli/commands.hpp"

#include <csignal>
#include <unistd.h>

namespace lockstep::cli {
namespace {

void explain_illegal_instruction(int /*signal*/) {
    static constexpr std::string_view message =
        "error: illegal instruction. This program was built for -march=" LOCKSTEP_MARCH ", which this processor "
        "probably lacks.\nBuild it on this machine, or for an older processor, as with "
        "cmake -B build -DLOCKSTEP_MARCH=x86-64-v2\n";
    [[maybe_unused]] const auto written = write(STDERR_FILENO, message.data(), message.size());
    _exit(failed);
}

/// It runs before the constructors of static objects, which may already use such an instruction.
[[gnu::constructor(101)]] void watch_for_illegal_instructions() {
    std::signal(SIGILL, explain_illegal_instruction);
}

} // namespace
} // namespace lockstep::cli
