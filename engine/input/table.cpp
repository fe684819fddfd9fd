#include "engine/input/table.hpp"

#include "engine/input/dialect.hpp"
#include "engine/input/numbers.hpp"
#include "engine/scenario/text.hpp"
#include "engine/scenario/units.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <fmt/core.h>

namespace lockstep {
namespace {

using namespace table_text;

/// The last line before the numbers that is no comment or, if all are, the last comment.
const Line* find_header(std::span<const Line> preamble) {
    const auto found = std::find_if_not(preamble.rbegin(), preamble.rend(), is_comment);
    if (found != preamble.rend()) {
        return &*found;
    }
    return preamble.empty() ? nullptr : &preamble.back();
}

/// Whether a line has a heading for each cell of a row, and a unit in any.
bool gives_units(const Line& line, const Line& row, const Dialect& dialect) {
    const std::vector<Table::Column> columns = columns_of(line.text, dialect);
    return columns.size() == dialect.cells(row.text).size() &&
           std::ranges::any_of(columns, [](const Table::Column& column) { return !column.unit.empty(); });
}

void add_row(Table& table, const Line& line, const Dialect& dialect) {
    const Cells cells = dialect.cells(without_comment(line.text));
    if (cells.size() != table.columns.size()) {
        refuse_line(table.file, line.number,
                    fmt::format("expected {} values, found {} in {}", table.columns.size(), cells.size(),
                                in_quotes(line.text)));
    }
    for (std::size_t column = 0; column < cells.size(); ++column) {
        const auto number = Dialect::number(cells[column]);
        if (!number || std::isnan(*number)) {
            refuse_line(table.file, line.number,
                        fmt::format("expected a number in column {}, found {}", column + 1, in_quotes(cells[column])));
        }
        table.columns[column].values.push_back(*number);
    }
    table.lines.push_back(line.number);
}

/// Bare samples get their times from their places, so a broken first one must not pass for the header.
void require_heading(const std::filesystem::path& file, std::span<const Line> preamble) {
    const Line* header = find_header(preamble);
    if (header == nullptr || is_comment(*header)) {
        return;
    }
    const auto has_unit = [](const Line* line) {
        return line != nullptr && !columns_of(line->text, {','}).empty() &&
               !columns_of(line->text, {','})[0].unit.empty();
    };
    const std::string word = lower_case(trimmed(header->text));
    constexpr std::array gaps{"inf", "-inf", "infinity", "-infinity", "n/a", "na", "null", "none", "-"};
    if (is_spreadsheet_error(trimmed(header->text)) || std::count(gaps.begin(), gaps.end(), word) > 0 ||
        (!has_unit(header) && has_unit(find_header(preamble.first(header - preamble.data()))))) {
        refuse_line(file, header->number, "expected a number, found " + in_quotes(header->text));
    }
}

/// Nor may a missing one pass for an empty line. A file with an empty line after each sample has none missing.
void require_no_gap(const std::filesystem::path& file, const std::string& text, std::span<const Line> rows) {
    constexpr std::string_view empty_line = "\n\"\"\n";
    const auto first_row = std::size_t(rows[0].text.data() - text.data());
    if (const std::size_t empty_cell = text.find(empty_line, first_row - std::min(first_row, empty_line.size()));
        empty_cell != std::string::npos) {
        refuse_line(file, std::count(text.begin(), text.begin() + std::ptrdiff_t(empty_cell), '\n') + 2,
                    "a sample is missing");
    }
    const auto is_adjacent = [](const Line& a, const Line& b) { return b.number == a.number + 1; };
    const auto gap = std::adjacent_find(rows.begin(), rows.end(), std::not_fn(is_adjacent));
    if (gap != rows.end() && std::adjacent_find(rows.begin(), rows.end(), is_adjacent) != rows.end()) {
        refuse_line(file, gap->number + 1, "this empty line may stand for a missing sample; fill it or remove it");
    }
}

/// Some cells of a row, between semicolons if it had those, and else between tabs.
std::string only_cells(const std::filesystem::path& file, const Line& line, const Dialect& dialect, std::size_t columns,
                       const std::vector<std::size_t>& kept) {
    const Cells cells = dialect.cells(without_comment(line.text));
    if (cells.size() > columns || cells.size() <= kept.back() || (dialect.separator == ' ' && cells.size() < columns)) {
        refuse_line(file, line.number,
                    fmt::format("expected {} values, found {} in {}", columns, cells.size(), in_quotes(line.text)));
    }
    Cells wanted(kept.size());
    std::transform(kept.begin(), kept.end(), wanted.begin(), [&](std::size_t column) { return cells[column]; });
    return joined(wanted, dialect.separator == ';' ? ";" : "\t");
}

} // namespace

std::vector<double> Table::values_in(std::size_t column, const std::string& unit,
                                     const std::optional<std::string>& stated_unit) const {
    const Column& source = columns.at(column);
    if (source.unit.empty() && !stated_unit && unit != units::none) {
        refuse_file(file, fmt::format("column {} has no unit; give it in a header, as in \"{} [{}]\"", column + 1,
                                      source.name.empty() ? "name" : source.name, unit));
    }
    std::vector<double> values = source.values;
    const Conversion convert = conversion_for({file, stated_unit, {}}, meant_unit(source.unit, unit), unit);
    std::transform(values.begin(), values.end(), values.begin(), convert);
    return values;
}

bool Table::has_column(const std::string& name) const {
    return std::any_of(columns.begin(), columns.end(), [&](const Column& column) { return column.name == name; });
}

std::size_t Table::find_column(const std::string& name) const {
    std::vector<std::string> names;
    for (std::size_t column = 0; column < columns.size(); ++column) {
        if (name == std::to_string(column + 1)) {
            return column;
        }
        names.push_back(columns[column].name.empty() ? std::to_string(column + 1) : columns[column].name);
    }
    const std::string wanted = column_named(trimmed(name)).name;
    if (const auto count = std::count(names.begin(), names.end(), wanted); count != 1) {
        refuse_file(file, fmt::format("there is {} column {}; its columns are {}", count == 0 ? "no" : "more than one",
                                      in_quotes(name), joined(names, ", ")));
    }
    return std::find(names.begin(), names.end(), wanted) - names.begin();
}

std::vector<double> Table::seconds_in(std::size_t column) const {
    const Column& times = columns.at(column);
    if (!times.unit.empty()) {
        return values_in(column, units::time);
    }
    if (times.name.find_first_of("[({") != std::string::npos) {
        refuse_file(file, fmt::format("the unit in the heading {} is not clear; write it as \"t [ns]\"",
                                      in_quotes(times.name)));
    }
    const std::string last_word = times.name.substr(times.name.find_last_of(" _/") + 1);
    const bool is_unit = (last_word.ends_with('s') || last_word.ends_with("sec") || last_word.ends_with("second")) &&
                         is_convertible(last_word, units::time);
    return values_in(column, units::time, is_unit ? last_word : units::time);
}

void Table::require_rising(std::size_t column) const {
    const auto& values = columns.at(column).values;
    const auto before = std::adjacent_find(values.begin(), values.end(), std::greater_equal<>());
    if (before != values.end()) {
        refuse_line(file, lines[before - values.begin() + 1],
                    fmt::format("column {} must rise, but {} follows {}", column + 1, before[1], before[0]));
    }
}

Table read_table(const std::filesystem::path& file) {
    const std::string text = read_data_text(file);
    const std::vector<Line> lines = lines_with_content(text);
    const Dialect dialect = find_dialect(lines);
    auto first = std::find_if(lines.begin(), lines.end(), [&](const Line& l) { return dialect.is_data(l.text); });
    if (first == lines.end()) {
        refuse_file(file, "there are no rows of numbers, separated by commas, semicolons, tabs or spaces");
    }
    while (first != lines.begin() && dialect.count_numbers(first[-1].text) == dialect.cells(first[-1].text).size()) {
        --first; // a row that lacks its other values
    }
    const Line* header = find_header({lines.begin(), first});
    if (header != nullptr && dialect.count_numbers(header->text) == 0 && !gives_units(*header, *first, dialect) &&
        gives_units(first[-1], *first, dialect)) {
        header = &first[-1]; // a comment under a title
    }
    Table table{file, header != nullptr ? columns_of(header->text, dialect) : std::vector<Table::Column>(), {}};
    if (header != nullptr && dialect.count_numbers(header->text) > 0 && !is_comment(*header)) {
        add_row(table, *header, dialect); // a first row with a slip in it, which this names
    }
    if (header == nullptr || (is_comment(*header) && table.columns.size() != dialect.cells(first->text).size())) {
        table.columns.assign(dialect.cells(first->text).size(), {});
    }
    for (auto line = first; line != lines.end(); ++line) {
        if (!is_comment(*line)) {
            add_row(table, *line, dialect);
        }
    }
    require_clear_decimal_mark(file, {first, lines.end()}, dialect);
    return table;
}

Table read_columns(const std::filesystem::path& file, const std::vector<std::string>& names) {
    const std::string text = read_data_text(file);
    const std::vector<Line> lines = lines_with_content(text);
    const auto header = find_heading(lines, column_named(trimmed(names.front())).name);
    if (!header) {
        // Its columns may be named by their numbers, or else an error will list them.
        const bool has_one_column = std::none_of(
            lines.begin(), lines.end(), [&](const Line& line) { return find_dialect({line}).is_data(line.text); });
        return has_one_column ? read_samples(file) : read_table(file);
    }
    const auto& [place, dialect] = *header;
    const std::vector<Table::Column> all = columns_of(lines[place].text, dialect);
    Table table{file, {}, {}};
    std::vector<std::size_t> kept;
    for (std::size_t column = 0; column < all.size(); ++column) {
        const bool is_wanted = std::any_of(names.begin(), names.end(), [&](const std::string& name) {
            return column_named(trimmed(name)).name == all[column].name;
        });
        (is_wanted ? table.columns : table.unread).push_back(all[column]);
        kept.insert(kept.end(), is_wanted ? 1 : 0, column);
    }
    std::deque<std::string> texts;
    std::vector<Line> rows;
    for (const Line& line : std::span(lines).subspan(place + 1)) {
        if (!is_comment(line)) {
            rows.push_back({line.number, texts.emplace_back(only_cells(file, line, dialect, all.size(), kept))});
        }
    }
    const Dialect of_kept{dialect.separator == ';' ? ';' : '\t'};
    std::for_each(rows.begin(), rows.end(), [&](const Line& row) { add_row(table, row, of_kept); });
    require_clear_decimal_mark(file, rows, of_kept);
    return table;
}

Table read_samples(const std::filesystem::path& file) {
    const std::string text = read_data_text(file);
    const std::vector<Line> lines = lines_with_content(text);
    const auto first = std::find_if(lines.begin(), lines.end(), starts_with_number);
    std::vector<Line> rows;
    std::remove_copy_if(first, lines.end(), std::back_inserter(rows), is_comment);
    if (rows.empty()) {
        refuse_file(file, "there are no numbers in it");
    }
    require_heading(file, {lines.begin(), first});
    require_no_gap(file, text, {first, lines.end()});
    const Dialect whole_line{'\n'};
    const Dialect dialect = rows.size() == 1 ? find_dialect(rows) : whole_line;
    const Line* header = find_header({lines.begin(), first});
    const auto headings = header != nullptr ? columns_of(header->text, {','}) : std::vector<Table::Column>();
    Table table{file, {headings.size() == 1 ? headings[0] : Table::Column()}, {}};
    for (Line& row : rows) {
        row.text = without_comment(row.text);
        row.text = row.text.substr(0, row.text.find_last_not_of(" \t,;") + 1);
        // In one column a comma is a decimal mark, unless the header shows that it sets two columns apart.
        const bool splits = find_dialect({row}).count_numbers(row.text) > 1;
        if (rows.size() > 1 && splits && (headings.size() > 1 || whole_line.count_numbers(row.text) == 0)) {
            refuse_line(file, row.number, "expected bare samples, in one column or one line, found several columns");
        }
        for (const std::string& cell : dialect.cells(row.text)) {
            add_row(table, {row.number, cell}, whole_line);
        }
    }
    require_clear_decimal_mark(file, rows, dialect);
    return table;
}

Table read_two_columns(const std::filesystem::path& file, const std::string& abscissa_unit) {
    Table table = read_table(file);
    if (table.columns.size() != 2) {
        refuse_file(file, fmt::format("expected two columns, found {}", table.columns.size()));
    }
    const auto could_be_abscissa = [&](const Table::Column& column) {
        return is_convertible(meant_unit(column.unit, abscissa_unit), abscissa_unit);
    };
    if (!table.columns[0].unit.empty() && !could_be_abscissa(table.columns[0]) && could_be_abscissa(table.columns[1])) {
        std::swap(table.columns[0], table.columns[1]);
    }
    return table;
}

} // namespace lockstep
