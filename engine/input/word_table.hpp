#pragma once

#include "engine/input/table.hpp"

namespace lockstep {

/// A table with a header, whose cells may be words, numbers or empty.
struct WordTable {
    struct Row {
        std::size_t line;
        std::vector<std::string> cells; ///< one for each column
    };

    std::shared_ptr<const Source> source;
    std::vector<Table::Column> columns; ///< with no values
    std::size_t header_line = 0;
    std::vector<Row> rows;

    [[nodiscard]] std::optional<std::size_t> find(const std::string& name) const;

    /// A column in `unit`. An empty cell is `otherwise`, or an error. `stated_unit` is as for `Table::values_in`.
    [[nodiscard]] std::vector<double> numbers(const std::string& name, const std::string& unit,
                                              std::optional<double> otherwise = std::nullopt,
                                              const std::optional<std::string>& stated_unit = std::nullopt) const;

    /// A cell as a scenario would have it: a number gets a decimal point, and its column's unit as meant for `unit`.
    [[nodiscard]] Node value(const Row& row, std::size_t column, const std::string& unit) const;
};

/// Its header is the first line that has the column `heading`. Only a whole line can be a comment.
WordTable read_word_table(const std::filesystem::path& file, const std::string& heading);

} // namespace lockstep
