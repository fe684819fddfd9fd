#pragma once

#include "engine/model/store.hpp"

#include <filesystem>

namespace lockstep {

const char* name_of(Summary::Status status);

void write_summary(const std::filesystem::path& file, const Summary& summary);

/// Reads back the status, physics, back end, progress, results and failure, and whether each expectation was met.
Summary read_summary(const std::filesystem::path& file);

/// The same two, for a summary that goes from one rank to another.
std::string summary_text(const Summary& summary);
Summary summary_in(const std::string& text);

} // namespace lockstep
