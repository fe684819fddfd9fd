#include "cli/completion.hpp"

#include "cli/launch.hpp"

namespace lockstep::cli {
namespace {

using Words = std::vector<std::string>;

Words command_names(const Grammar& grammar) {
    Words names;
    for (const auto& [name, options] : grammar) {
        if (!name.empty()) {
            names.push_back(name);
        }
    }
    return names;
}

Words candidates(const Grammar& grammar, const Words& words) {
    const bool is_first = words.size() == 1;
    const std::string command = is_first ? "" : words.front();
    if (words.back().starts_with('-')) {
        return grammar.contains(command) ? grammar.at(command) : Words();
    }
    if (is_first) {
        return command_names(grammar);
    }
    const std::string& before = words[words.size() - 2];
    if (before == "--backend") {
        return {"auto", "cpu", "cuda"};
    }
    if (before == "--cost") {
        return cost_classes();
    }
    const bool takes_physics = command == "new" || command == "describe" || command == "bench";
    return takes_physics && words.size() == 2 ? module_names() : Words();
}

} // namespace

Words completions(const Grammar& grammar, const Words& words) {
    if (words.empty()) {
        return command_names(grammar);
    }
    Words found = candidates(grammar, words);
    std::erase_if(found, [&](const std::string& candidate) { return !candidate.starts_with(words.back()); });
    return found;
}

} // namespace lockstep::cli
