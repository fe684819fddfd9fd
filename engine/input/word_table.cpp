#include "engine/input/word_table.hpp"

#include "engine/input/dialect.hpp"
#include "engine/input/numbers.hpp"
#include "engine/scenario/text.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace lockstep {
namespace {

using namespace table_text;

void require_clear_numbers(const WordTable& table, const Dialect& dialect) {
    const Dialect of_numbers{dialect.separator == ';' ? ';' : '\t'};
    std::vector<std::string> texts;
    texts.reserve(table.rows.size());
    std::vector<Line> lines;
    for (const WordTable::Row& row : table.rows) {
        Cells numbers = row.cells;
        std::erase_if(numbers, [](const std::string& cell) { return !Dialect::number(cell); });
        lines.push_back({row.line, texts.emplace_back(joined(numbers, {&of_numbers.separator, 1}))});
    }
    require_clear_decimal_mark(table.source->name, lines, of_numbers);
}

/// A name may hold a #, so a remark is known only after a number at the row's end.
std::string_view without_remark(std::string_view line, const Dialect& dialect) {
    const std::size_t mark = line.rfind(" # ");
    const Cells before = mark == std::string_view::npos ? Cells() : dialect.cells(line.substr(0, mark));
    const bool is_last =
        !before.empty() &&
        Dialect{dialect.separator == ' ' ? '\n' : dialect.separator}.cells(line.substr(mark)).size() == 1;
    return is_last && Dialect::number(before.back()) ? line.substr(0, mark) : line;
}

/// A row that starts with # is a comment, unless it has as many cells as the header: then it might be either.
bool is_left_out(const WordTable& table, const Line& line, const Dialect& dialect) {
    const bool is_word_first = trimmed(line.text).size() > 1 && trimmed(line.text)[1] != ' ';
    if (is_comment(line) && is_word_first && dialect.cells(line.text).size() == table.columns.size() &&
        dialect.count_numbers(line.text) > 0) {
        refuse_line(table.source->name, line.number,
                    "this may be a row or a comment; put the first cell in quotes, or a space after the #");
    }
    return is_comment(line);
}

} // namespace

std::optional<std::size_t> WordTable::find(const std::string& name) const {
    const auto found =
        std::find_if(columns.begin(), columns.end(), [&](const auto& column) { return column.name == name; });
    return found == columns.end() ? std::nullopt : std::optional<std::size_t>(found - columns.begin());
}

std::vector<double> WordTable::numbers(const std::string& name, const std::string& unit,
                                       std::optional<double> otherwise,
                                       const std::optional<std::string>& stated_unit) const {
    const Table whole{source->name, columns, {}};
    const std::size_t column = whole.find_column(name);
    Table table = whole;
    for (const Row& row : rows) {
        const auto number = row.cells[column].empty() ? otherwise : Dialect::number(row.cells[column]);
        if (!number || (!std::isfinite(*number) && !row.cells[column].empty())) {
            refuse_line(source->name, row.line,
                        fmt::format("expected a number as {}, found {}", name, in_quotes(row.cells[column])));
        }
        table.columns[column].values.push_back(*number);
    }
    return table.values_in(column, unit, stated_unit);
}

Node WordTable::value(const Row& row, std::size_t column, const std::string& unit) const {
    const std::string& cell = row.cells[column];
    const std::optional<double> number = unit.empty() ? std::nullopt : Dialect::number(cell);
    const std::string text = number ? fmt::format("{} {}", *number, meant_unit(columns[column].unit, unit)) : cell;
    return Node::scalar(std::string(trimmed(text)), {source, int(row.line) - 1, 0});
}

WordTable read_word_table(const std::filesystem::path& file, const std::string& heading) {
    WordTable table{std::make_shared<const Source>(Source{file.string(), read_data_text(file)}), {}, 0, {}};
    const std::vector<Line> lines = lines_with_content(table.source->text);
    const auto header = find_heading(lines, heading);
    if (!header) {
        refuse_file(file, fmt::format("there is no header with the column {}", in_quotes(heading)));
    }
    const auto& [place, dialect] = *header;
    table.columns = columns_of(lines[place].text, dialect);
    table.header_line = lines[place].number;
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        if (const std::string& name = table.columns[column].name; !name.empty() && table.find(name) != column) {
            refuse_line(file, table.header_line, fmt::format("there are two columns {}", in_quotes(name)));
        }
    }
    for (const Line& line : std::span(lines).subspan(place + 1)) {
        if (is_left_out(table, line, dialect)) {
            continue;
        }
        const std::string_view text = without_remark(line.text, dialect);
        Cells cells = dialect.cells(text);
        const std::size_t written = dialect.cells(std::string(text) + (dialect.separator == ' ' ? "" : "x")).size();
        if (cells.size() > table.columns.size() || written < table.columns.size()) {
            refuse_line(
                file, line.number,
                fmt::format("expected {} cells, found {} in {}", table.columns.size(), written, in_quotes(line.text)));
        }
        cells.resize(table.columns.size());
        table.rows.push_back({line.number, std::move(cells)});
    }
    if (table.rows.empty()) {
        refuse_file(file, "there are no rows under its header");
    }
    require_clear_numbers(table, dialect);
    return table;
}

} // namespace lockstep
