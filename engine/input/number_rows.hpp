#pragma once

#include "engine/input/table.hpp"

namespace lockstep {

/// Reads rows of so many numbers between tabs, spaces or commas, as programs write them. Of a header only the first
/// unit is read, so the columns have no names; `#` starts a comment.
Table read_number_rows(const std::filesystem::path& file, std::size_t columns, bool has_header);

} // namespace lockstep
