#pragma once

#include "engine/compute/ranks.hpp"
#include "engine/scenario/document.hpp"

namespace lockstep {

/// Whether the key at this path may differ between a checkpoint and the run that goes on from it.
bool may_change_on_resume(const std::string& path);

/// A hash of all other values.
std::string fingerprint_of(const Node& document);

/// Each rank reads the files for itself, and a node may have copies of its own. All ranks call this with a text that
/// stands for what they read, and one whose text is not that of the first throws an InputError.
void require_same_scenario(const std::string& own, const Ranks& ranks);

} // namespace lockstep
