#include "engine/input/number_rows.hpp"

#include "engine/input/numbers.hpp"
#include "engine/scenario/text.hpp"

#include <algorithm>
#include <cmath>
#include <fmt/core.h>

namespace lockstep {

Table read_number_rows(const std::filesystem::path& file, std::size_t columns, bool has_header) {
    const std::string text = read_data_text(file);
    Table table{file, std::vector<Table::Column>(columns), {}};
    std::size_t number = 0;
    for (const std::string_view line : split(text, '\n')) {
        const std::string content = replaced(std::string(line.substr(0, line.find('#'))), ",", " ");
        const std::vector<std::string_view> words = split_words(content);
        ++number;
        if (words.empty()) {
            continue;
        }
        if (std::exchange(has_header, false) && !parse_data_number(words[0])) {
            const std::size_t open = line.find('[');
            table.columns[0].unit =
                open == std::string_view::npos ? "" : line.substr(open + 1, line.find(']') - open - 1);
            continue;
        }
        if (words.size() != columns) {
            refuse_line(file, number,
                        fmt::format("expected {} numbers, found {} in {}", columns, words.size(), in_quotes(line)));
        }
        for (std::size_t column = 0; column < columns; ++column) {
            const auto value = parse_data_number(words[column]);
            if (!value || !std::isfinite(*value)) {
                refuse_line(
                    file, number,
                    fmt::format("expected a number in column {}, found {}", column + 1, in_quotes(words[column])));
            }
            table.columns[column].values.push_back(*value);
        }
        table.lines.push_back(number);
    }
    return table;
}

} // namespace lockstep
