#include "engine/input/numbers.hpp"
#include "engine/input/raster.hpp"
#include "engine/scenario/text.hpp"

#include <fmt/core.h>

namespace lockstep {

Raster read_funwave(const std::filesystem::path& file, std::array<double, 2> origin, double spacing) {
    const std::string text = read_data_text(file);
    Raster raster{{origin[0], spacing, 0}, {origin[1], spacing, 0}, {}, ""};
    std::size_t line_number = 0;
    for (const auto line : split(text, '\n')) {
        ++line_number;
        const auto words = split_words(line);
        if (words.empty()) {
            continue;
        }
        for (const auto word : words) {
            const auto value = parse_data_number(word);
            if (!value) {
                refuse_line(file, line_number, "expected numbers set apart by spaces, found " + in_quotes(word));
            }
            raster.values.push_back(*value);
        }
        if (raster.y.count++ == 0) {
            raster.x.count = int(words.size());
        } else if (int(words.size()) != raster.x.count) {
            refuse_line(file, line_number,
                        fmt::format("this row has {} values, but the first has {}", words.size(), raster.x.count));
        }
    }
    if (raster.values.empty()) {
        refuse_file(file, "the file holds no values");
    }
    return raster;
}

} // namespace lockstep
