#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace lockstep {

/// A file of data as `read_text` gives it, but also from Windows-1252, and with plain spaces and minus signs.
std::string read_data_text(const std::filesystem::path& file);

/// A number as programs and spreadsheets write it, Fortran's `1.0D-3` included. "NaN" is read as NaN.
std::optional<double> parse_data_number(std::string_view word, char decimal_mark = '.');

/// Throws an InputError that starts `file:line:`. Lines count from 1.
[[noreturn]] void refuse_line(const std::filesystem::path& file, std::size_t line, const std::string& cause);
[[noreturn]] void refuse_file(const std::filesystem::path& file, const std::string& cause);

/// Refuses a file if `count` of its `things`, at so many bytes each, would not fit in memory.
void require_room(const std::filesystem::path& file, double count, const std::string& things, double bytes_each);

} // namespace lockstep
