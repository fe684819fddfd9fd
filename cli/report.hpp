#pragma once

#include <filesystem>

namespace lockstep::cli {

/// Writes report.html after a run. If that fails it only warns, since the run itself is whole.
void add_report(const std::filesystem::path& folder);

/// Says how to open the report and the scene of a folder.
void print_how_to_see(const std::filesystem::path& folder);

} // namespace lockstep::cli
