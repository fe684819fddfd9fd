#pragma once

#include "engine/model/store.hpp"

#include <filesystem>

namespace lockstep {

void write_checkpoint(const std::filesystem::path& file, const StateFunction& state);
void restore_checkpoint(const std::filesystem::path& file, const StateFunction& state);

} // namespace lockstep
