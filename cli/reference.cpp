#include "cli/reference.hpp"

#include "engine/scenario/text.hpp"

#include <fmt/core.h>

namespace lockstep::cli {
namespace {

std::string default_of(const Shape& key) {
    return key.required ? "required" : key.fallback && *key.fallback != "{}" ? *key.fallback : "";
}

std::string when_written(FieldOutput::When when) {
    constexpr std::array words{"each frame",        "each frame, on request", "each frame, constant",
                               "last frame",        "the one frame",          "chart",
                               "each frame, always"};
    return words.at(std::size_t(when));
}

std::string with_unit(const Variable& variable) {
    const std::string name = variable.name.substr(variable.name.rfind('/') + 1);
    return variable.unit.empty() || variable.unit == "1" ? name : fmt::format("{} [{}]", name, variable.unit);
}

void print_wrapped(const std::string& text, const std::string& indent) {
    constexpr std::size_t width = 100;
    std::string line = indent;
    for (const auto word : split_words(text)) {
        if (line.size() + word.size() > width) {
            print_line(std::exchange(line, indent));
        }
        line += (line == indent ? "" : " ") + std::string(word);
    }
    print_line(line);
}

std::string markdown_text(const std::string& text) {
    std::string plain;
    for (const char letter : text) {
        plain += std::string_view("|*<[").find(letter) == std::string::npos ? std::string(1, letter)
                                                                            : std::string{'\\', letter};
    }
    return plain;
}

} // namespace

ReferenceTable key_table(const std::string& title, const Shape& shape, bool with_compounds) {
    ReferenceTable table{title, {"key", "for type", "takes", "default", "meaning"}, {}};
    for (const ListedKey& key : list_keys(shape, with_compounds)) {
        table.rows.push_back({key.path, key.types, values_taken(key.shape), default_of(key.shape), key.shape.help});
    }
    return table;
}

std::vector<ReferenceTable> output_tables(const Outputs& outputs) {
    ReferenceTable results{"Results", {"result", "unit", "meaning"}, {}};
    ReferenceTable series{"Series", {"series", "unit", "over", "meaning"}, {}};
    ReferenceTable curves{"Curves", {"curve", "unit", "over", "meaning"}, {}};
    ReferenceTable fields{"Fields", {"field", "unit", "in", "meaning"}, {}};
    ReferenceTable tables{"Tables", {"table", "columns", "meaning"}, {}};
    for (const Variable& result : outputs.results) {
        results.rows.push_back({result.name, result.unit, result.help});
    }
    for (const SeriesGroup& group : outputs.series) {
        for (const Variable& one : group.series) {
            series.rows.push_back({one.name, one.unit, with_unit(group.axis), one.help});
        }
    }
    for (const CurveOutput& curve : outputs.curves) {
        curves.rows.push_back({curve.name, curve.unit, with_unit(curve.axis), curve.help});
    }
    for (const FieldOutput& field : outputs.fields) {
        fields.rows.push_back({field.name, field.unit, when_written(field.when), field.help});
    }
    for (const TableOutput& table : outputs.tables) {
        std::vector<std::string> columns(table.columns.size());
        std::transform(table.columns.begin(), table.columns.end(), columns.begin(), with_unit);
        tables.rows.push_back({table.name, joined(columns, ", "), table.help});
    }
    return {results, series, curves, fields, tables};
}

void print_for_terminal(const ReferenceTable& table) {
    print_line("\n" + table.title);
    for (const auto& row : table.rows) {
        std::vector<std::string> notes;
        for (std::size_t column = 1; column + 1 < row.size(); ++column) {
            const std::string& heading = table.headings[column];
            if (!row[column].empty() && row[column] != "map" && !(heading == "unit" && row[column] == "1")) {
                const bool speaks_for_itself = heading == "takes" || heading == "unit" || row[column] == "required";
                notes.push_back(speaks_for_itself ? row[column] : heading + " " + row[column]);
            }
        }
        print_line("  " + row.front() + (notes.empty() ? "" : "  (" + joined(notes, "; ") + ")"));
        print_wrapped(row.back(), "      ");
    }
}

void print_as_markdown(const ReferenceTable& table) {
    print_line(fmt::format("\n## {}\n\n| {} |", table.title, joined(table.headings, " | ")));
    print_line("| " + joined(std::vector<std::string>(table.headings.size(), "---"), " | ") + " |");
    for (auto row : table.rows) {
        std::transform(row.begin() + 1, row.end(), row.begin() + 1, markdown_text);
        row.front() = "`" + row.front() + "`";
        print_line("| " + joined(row, " | ") + " |");
    }
}

} // namespace lockstep::cli
