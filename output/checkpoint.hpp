#pragma once

#include "engine/model/store.hpp"

#include <filesystem>

namespace lockstep {

void save_checkpoint(const std::filesystem::path& file, const StateFunction& state);

/// The same, but it counts only after `adopt_draft`.
void draft_checkpoint(const std::filesystem::path& file, const StateFunction& state);

void restore_checkpoint(const std::filesystem::path& file, const StateFunction& state);

} // namespace lockstep
