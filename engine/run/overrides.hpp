#pragma once

#include "engine/scenario/document.hpp"

namespace lockstep {

/// Whether a value for this path may change where the run ends.
bool sets_end(const std::string& path);

/// If the key that was just set is one of `time.end` and `time.steps`, removes the other.
void keep_one_end(Node& document, const std::string& path);

/// Applies each `KEY=VALUE` of `--set`.
void apply_overrides(Node& document, const std::vector<std::string>& assignments);

/// Takes out of a scenario's sweep the keys that a `--set` gives a value, and returns their paths. The sweep would
/// otherwise undo that `--set` unseen.
std::vector<std::string> fix_swept_keys(Node& document, const std::vector<std::string>& assignments);

} // namespace lockstep
