#pragma once

#include "cli/commands.hpp"

#include <functional>

namespace lockstep::cli {

struct Invocation {
    std::vector<std::string> words; ///< of the command line
    std::filesystem::path folder;   ///< that it needs to itself, if any
    bool may_be_cut_off = false;    ///< it can work beside ranks that it cannot reach
};

/// Runs a command together with the other ranks that its launcher has started, if all were told the same. Then only the
/// first prints, and if one fails, all end with the same status and one message.
int execute_on_ranks(const Invocation& invocation, const std::function<int(const Ranks&)>& command);

} // namespace lockstep::cli
