#pragma once

#include "engine/model/convergence.hpp"

#include <filesystem>

namespace lockstep {

/// As JSON, with one study for each row of a sweep.
void write_convergence(const std::filesystem::path& file, const std::vector<Convergence>& studies);

} // namespace lockstep
