#pragma once

#include "engine/scenario/input_file.hpp"

#include <filesystem>
#include <string>
#include <vector>

namespace lockstep {

/// A text table of numbers.
struct Table {
    struct Column {
        std::string name; ///< in lower case, without its unit; empty if the table has no header
        std::string unit;
        std::vector<double> values;
    };

    std::filesystem::path file;
    std::vector<Column> columns;
    std::vector<std::size_t> lines; ///< of the file, for each row
    std::vector<Column> unread{};   ///< the columns that `read_columns` passed over

    [[nodiscard]] bool has_column(const std::string& name) const;

    /// A column converted to `unit`. `stated_unit` is the scenario's word on it, for a header that gives none.
    [[nodiscard]] std::vector<double> values_in(std::size_t column, const std::string& unit,
                                                const std::optional<std::string>& stated_unit = std::nullopt) const;

    /// A column by its name, or by its number from 1.
    [[nodiscard]] std::size_t find_column(const std::string& name) const;

    /// A column of times in seconds, unless its heading has another unit, which may also be as in `t/ns` or `time_ns`.
    [[nodiscard]] std::vector<double> seconds_in(std::size_t column) const;

    void require_rising(std::size_t column) const;
};

/// Reads columns that are separated by commas, semicolons, tabs or spaces. The header is the last line before the
/// numbers, and gives units as `x [m]` or `x (m)`. Titles, `#` comments and empty rows are passed over.
Table read_table(const std::filesystem::path& file);

/// Reads only the columns with these names, under the first line that has the first of them. The other columns may hold
/// anything, and there need be no rows.
Table read_columns(const std::filesystem::path& file, const std::vector<std::string>& names);

/// A table of one column, from numbers that stand in one column or in one line, with or without a header.
Table read_samples(const std::filesystem::path& file);

/// A table of an abscissa and a value, and at least one row. Columns whose units show them to be the other way round
/// are swapped.
Table read_two_columns(const std::filesystem::path& file, const std::string& abscissa_unit);

} // namespace lockstep
