#pragma once

#include "engine/input/table.hpp"

#include <span>

/// What the readers of tables share: how lines, cells and headings are told apart.
namespace lockstep::table_text {

using Cells = std::vector<std::string>;

struct Line {
    std::size_t number;
    std::string_view text;
};

/// How the cells of a line are set apart. A space stands for any run of spaces and tabs.
struct Dialect {
    char separator = ',';

    /// The cells without their quotes, and without the empty ones that a spreadsheet leaves at the end.
    [[nodiscard]] Cells cells(std::string_view line) const;
    [[nodiscard]] std::size_t count_numbers(std::string_view line) const;

    /// A row of data has several cells and starts with a number, or with a gap before one.
    [[nodiscard]] bool is_data(std::string_view line) const;

    static std::optional<double> number(std::string_view cell);
};

std::vector<Line> lines_with_content(const std::string& text);

/// A spreadsheet's error values start with # too, but a row that has one is a broken row.
bool is_spreadsheet_error(std::string_view text);

std::string_view without_comment(std::string_view line);
bool is_comment(const Line& line);
bool starts_with_number(const Line& line);

/// The separator that finds numbers in the most of the last lines. In a tie the comma loses, since it may be a decimal
/// mark; a space wins only where the others fail.
Dialect find_dialect(const std::vector<Line>& lines);

Table::Column column_named(std::string_view heading);
std::vector<Table::Column> columns_of(std::string_view header, const Dialect& dialect);

/// The first line that has a heading, with the separator that sets it apart.
std::optional<std::pair<std::size_t, Dialect>> find_heading(const std::vector<Line>& lines, const std::string& name);

/// A comma in a number is taken for the decimal mark, unless that would be a guess.
void require_clear_decimal_mark(const std::filesystem::path& file, std::span<const Line> rows, const Dialect& dialect);

/// A header in capitals has `[M]` for metres and `[S]` for seconds.
std::string meant_unit(const std::string& written, const std::string& unit);

} // namespace lockstep::table_text
