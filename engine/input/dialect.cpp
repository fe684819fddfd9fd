#include "engine/input/dialect.hpp"

#include "engine/input/numbers.hpp"
#include "engine/scenario/text.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace lockstep::table_text {
namespace {

/// Whether a cell could be a whole number with this mark for thousands, such as "1,200".
bool may_group_thousands(std::string_view cell, char mark) {
    cell.remove_prefix(cell.starts_with('-') ? 1 : 0);
    const std::size_t place = cell.find(mark);
    return place >= 1 && place <= 3 && cell.size() == place + 4 && cell[0] != '0' &&
           cell.find_first_not_of("0123456789", place + 1) == std::string_view::npos;
}

/// Whether all points could be such, and a column has numbers without one too: three fixed decimals would be in all.
bool may_have_points_for_thousands(std::span<const Line> rows, const Dialect& dialect) {
    std::array<std::set<std::size_t>, 2> columns; // without a point, and with one
    for (const Line& line : rows) {
        const Cells cells = dialect.cells(without_comment(line.text));
        for (std::size_t column = 0; column < cells.size(); ++column) {
            const bool has_point = cells[column].find('.') != std::string::npos;
            if (has_point && !may_group_thousands(cells[column], '.')) {
                return false;
            }
            columns[has_point ? 1 : 0].insert(column);
        }
    }
    return std::ranges::any_of(columns[1], [&](std::size_t column) { return columns[0].contains(column); });
}

/// A title may start with a number too, as a date does, but its other words are none.
bool is_row_of_data(const Line& line) {
    const Dialect dialect = find_dialect({line});
    const std::string_view text = without_comment(line.text);
    return starts_with_number(line) &&
           (dialect.separator != ' ' || dialect.count_numbers(text) == dialect.cells(text).size());
}

/// A header that is typed in capitals, or starts each word with one, would turn milli and pico into mega and peta.
std::string with_usual_prefixes(const std::string& written) {
    constexpr std::array symbols{"m",  "s",  "mm", "ms", "ps", "pC", "nC",  "pA",  "nA",
                                 "uA", "mA", "mV", "pF", "nF", "kN", "kHz", "MHz", "GHz"};
    std::vector<std::string> parts;
    for (const std::string_view part : split(written, '/')) {
        const auto* found = std::ranges::find(symbols, lower_case(part), lower_case);
        const bool is_field = written.starts_with("MV/"); // of a cavity
        parts.emplace_back(found != symbols.end() && part[0] <= 'Z' && !is_field ? *found : part);
    }
    return joined(parts, "/");
}

} // namespace

Cells Dialect::cells(std::string_view line) const {
    Cells found(1);
    bool quoted = false;
    char before = separator;
    for (const char letter : line) {
        if (letter == '"') {
            quoted = !quoted;
            found.back() += quoted && before == '"' ? "\"" : "";
        } else if (quoted || (letter != separator && (separator != ' ' || letter != '\t'))) {
            found.back() += letter;
        } else if (separator != ' ' || !found.back().empty()) {
            found.emplace_back();
        }
        before = letter;
    }
    for (auto& cell : found) {
        cell = std::string(trimmed(with_plain_signs(cell)));
    }
    while (!found.empty() && found.back().empty()) {
        found.pop_back();
    }
    return found;
}

std::size_t Dialect::count_numbers(std::string_view line) const {
    const Cells all = cells(line);
    return std::count_if(all.begin(), all.end(), [&](const auto& cell) { return number(cell).has_value(); });
}

bool Dialect::is_data(std::string_view line) const {
    const Cells all = cells(line);
    return all.size() > 1 && (all[0].empty() ? count_numbers(line) > 0 : number(all[0]).has_value());
}

std::optional<double> Dialect::number(std::string_view cell) {
    return parse_data_number(cell, ',');
}

std::vector<Line> lines_with_content(const std::string& text) {
    std::vector<Line> lines;
    std::size_t number = 0;
    for (const auto line : split(text, '\n')) {
        ++number;
        if (line.find_first_not_of(" \t,;\"") != std::string_view::npos) {
            lines.push_back({number, line});
        }
    }
    return lines;
}

bool is_spreadsheet_error(std::string_view text) {
    constexpr std::array errors{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"};
    return std::any_of(errors.begin(), errors.end(), [&](const char* error) { return text.starts_with(error); });
}

std::string_view without_comment(std::string_view line) {
    const std::size_t mark = line.find('#');
    return mark == std::string_view::npos || is_spreadsheet_error(line.substr(mark)) ? line : line.substr(0, mark);
}

bool is_comment(const Line& line) {
    return trimmed(without_comment(line.text)).empty();
}

Dialect find_dialect(const std::vector<Line>& lines) {
    const auto sample = std::span(lines).last(std::min<std::size_t>(lines.size(), 50));
    Dialect best;
    std::ptrdiff_t most = 0;
    for (const char separator : {';', '\t', ',', ' '}) {
        const Dialect dialect{separator};
        const auto rows = std::count_if(sample.begin(), sample.end(),
                                        [&](const Line& line) { return dialect.count_numbers(line.text) > 1; });
        if (rows > most) {
            best = dialect;
            most = rows;
        }
    }
    return best;
}

Table::Column column_named(std::string_view heading) {
    std::size_t open = heading.rfind(heading.ends_with(']') ? '[' : '(');
    while (heading.ends_with(')') && open != std::string_view::npos && open > 0 &&
           std::count(heading.begin() + open, heading.end(), '(') <
               std::count(heading.begin() + open, heading.end(), ')')) {
        open = heading.rfind('(', open - 1); // the unit has brackets of its own
    }
    if (open == std::string_view::npos || !(heading.ends_with(']') || heading.ends_with(')'))) {
        return {lower_case(heading), "", {}};
    }
    const auto unit = trimmed(heading.substr(open + 1, heading.size() - open - 2));
    return {lower_case(trimmed(heading.substr(0, open))), std::string(unit == "-" ? units::none : unit), {}};
}

std::vector<Table::Column> columns_of(std::string_view header, const Dialect& dialect) {
    header.remove_prefix(is_comment({0, header}) ? header.find('#') + 1 : 0); // as numpy's savetxt writes it
    Cells headings;
    for (const auto& cell : dialect.cells(header)) {
        if (dialect.separator == ' ' && !headings.empty() && (cell.starts_with('[') || cell.starts_with('('))) {
            headings.back() += cell;
        } else {
            headings.push_back(cell);
        }
    }
    std::vector<Table::Column> columns;
    std::transform(headings.begin(), headings.end(), std::back_inserter(columns), column_named);
    return columns;
}

void require_clear_decimal_mark(const std::filesystem::path& file, std::span<const Line> rows, const Dialect& dialect) {
    std::size_t with_comma = 0;
    std::size_t with_point = 0;
    bool decimal_comma = dialect.separator == ';'; // spreadsheets use semicolons only where the comma is taken
    for (const Line& line : rows) {
        for (const std::string& cell : dialect.cells(without_comment(line.text))) {
            const bool has_comma = cell.find(',') != std::string::npos;
            with_comma = with_comma == 0 && has_comma ? line.number : with_comma;
            const bool has_point = cell.find('.') != std::string::npos;
            with_point = with_point == 0 && has_point ? line.number : with_point;
            decimal_comma = decimal_comma || (has_comma && !may_group_thousands(cell, ','));
        }
    }
    if (with_comma > 0 && with_point > 0) {
        refuse_line(file, std::max(with_comma, with_point),
                    "the numbers have both commas and points; use one decimal mark and no thousands separator");
    }
    if (with_comma > 0 && !decimal_comma) {
        refuse_line(file, with_comma, "the comma in a number may mark decimals or thousands; use a decimal point");
    }
    if (with_point > 0 && dialect.separator == ';' && may_have_points_for_thousands(rows, dialect)) {
        refuse_line(file, with_point,
                    "between semicolons, the point in a number may mark decimals or thousands; use a decimal comma, or "
                    "commas between the columns");
    }
}

bool starts_with_number(const Line& line) {
    const Cells cells = find_dialect({line}).cells(without_comment(line.text));
    return !cells.empty() && Dialect::number(cells[0]).has_value();
}

std::optional<std::pair<std::size_t, Dialect>> find_heading(const std::vector<Line>& lines, const std::string& name) {
    for (std::size_t place = 0; place < lines.size() && !is_row_of_data(lines[place]); ++place) {
        const bool may_be_header = !is_comment(lines[place]) || place + 1 == lines.size() ||
                                   starts_with_number(lines[place + 1]) ||
                                   (!is_comment(lines[place + 1]) &&
                                    find_dialect({lines[place + 1]}).count_numbers(lines[place + 1].text) > 1);
        for (const char separator : {'\n', ';', '\t', ',', ' '}) {
            const auto columns = columns_of(lines[place].text, {separator});
            const bool has_name =
                std::any_of(columns.begin(), columns.end(), [&](const auto& column) { return column.name == name; });
            const bool is_whole = separator != '\n' || lines[place].text.find_first_of(";\t,") == std::string::npos;
            const bool fits = (separator != ' ' && separator != '\n') || place + 1 == lines.size() ||
                              Dialect{' '}.cells(without_comment(lines[place + 1].text)).size() == columns.size() ||
                              is_comment(lines[place + 1]);
            if (has_name && may_be_header && is_whole && fits) {
                return std::pair(place, Dialect{separator});
            }
        }
    }
    return std::nullopt;
}

std::string meant_unit(const std::string& written, const std::string& unit) {
    if (std::string usual = with_usual_prefixes(written);
        usual != written && !unit.empty() && is_convertible(usual, unit)) {
        return usual;
    }
    const bool in_capitals = std::none_of(written.begin(), written.end(), [](char c) { return c >= 'a' && c <= 'z'; });
    if (in_capitals && lower_case(written) == lower_case(unit)) {
        return unit;
    }
    return in_capitals && !is_convertible(written, unit) && is_convertible(lower_case(written), unit)
               ? lower_case(written)
               : written;
}

} // namespace lockstep::table_text
