#include "engine/run/overrides.hpp"
#include "engine/scenario/input_error.hpp"
#include "engine/scenario/yaml.hpp"

#include <fmt/core.h>

namespace lockstep {
namespace {

void fix_keys(Node& map, const std::string& prefix, const std::string& set_path, std::vector<std::string>& fixed) {
    std::erase_if(map.children, [&](Node& entry) {
        const std::string path = prefix + entry.key;
        if (is_at_or_below(path, set_path)) {
            fixed.push_back(path);
            return true;
        }
        if (!is_at_or_below(set_path, path)) {
            return false;
        }
        if (entry.is_list()) {
            throw InputError(fmt::format("--set {}: the sweep gives all of {} its values", set_path, path),
                             "change them under sweep");
        }
        fix_keys(entry, path + ".", set_path, fixed);
        return entry.is_map() && entry.children.empty();
    });
}

/// Empty for a path that is neither `time.end` nor `time.steps`.
std::string other_end(const std::string& path) {
    return path == "time.end" ? "steps" : path == "time.steps" ? "end" : "";
}

/// As against `null`, which removes the key.
bool gives_value(Node document, const std::string& assignment) {
    const std::string path = path_of_override(assignment);
    apply_override(document, assignment);
    return document.nearest(path).path == path;
}

} // namespace

bool sets_end(const std::string& path) {
    return path == "time" || path == "time.end" || path == "time.steps";
}

void keep_one_end(Node& document, const std::string& path) {
    if (!other_end(path).empty() && document.nearest(path).path == path) {
        document.find("time")->erase(other_end(path));
    }
}

void apply_overrides(Node& document, const std::vector<std::string>& assignments) {
    if (!document.is_map()) {
        return; // it is no scenario, which reading it will say
    }
    for (const std::string& assignment : assignments) {
        apply_override(document, assignment);
        keep_one_end(document, path_of_override(assignment));
    }
}

std::vector<std::string> fix_swept_keys(Node& document, const std::vector<std::string>& assignments) {
    std::vector<std::string> fixed;
    Node* sweep = document.is_map() ? document.find("sweep") : nullptr;
    if (sweep == nullptr || !sweep->is_map()) {
        return fixed;
    }
    for (const std::string& assignment : assignments) {
        const std::string path = path_of_override(assignment);
        fix_keys(*sweep, "", path, fixed);
        if (!other_end(path).empty() && gives_value(document, assignment)) {
            fix_keys(*sweep, "", "time." + other_end(path), fixed);
        }
    }
    return fixed;
}

} // namespace lockstep
