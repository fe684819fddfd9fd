#pragma once

#include <map>
#include <string>
#include <vector>

namespace lockstep::cli {

/// The long options of each command. Those of the program itself stand under the empty name.
using Grammar = std::map<std::string, std::vector<std::string>>;

/// What the last of `words`, which is being typed, may become. With no candidate, the shell offers files.
std::vector<std::string> completions(const Grammar& grammar, const std::vector<std::string>& words);

} // namespace lockstep::cli
