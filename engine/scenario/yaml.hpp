#pragma once

#include "engine/scenario/document.hpp"

#include <filesystem>

namespace lockstep {

/// The one YAML document of a text, with aliases and merge keys expanded.
Node parse_yaml(Source source);
/// A file as people save it: also in Windows-1252, or with no-break spaces.
Node read_yaml(const std::filesystem::path& file);

/// A run folder's scenario, byte for byte. With its defaults it may be past the limits.
Node read_stored_yaml(const std::filesystem::path& file);

std::string to_yaml(const Node& root);

/// A value for a message or a table: a scalar as it is, and a list or a map as YAML.
std::string to_one_line(Node value);

} // namespace lockstep
