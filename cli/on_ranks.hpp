#pragma once

#include "cli/commands.hpp"

namespace lockstep::cli {

using Command = int (*)(const Options&);

/// Runs a command together with the other ranks that its launcher has started, if there are any. Only the first prints.
/// If one fails, all end with the same status and one message.
int execute_on_ranks(Command command, Options options, const std::vector<std::string>& words);

} // namespace lockstep::cli
