#include "engine/compute/maths.hpp"
#include "engine/input/dialect.hpp"
#include "engine/input/numbers.hpp"
#include "engine/input/projection.hpp"
#include "engine/input/raster.hpp"
#include "engine/input/raster_file.hpp"
#include "engine/scenario/text.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <map>

namespace lockstep {
namespace {

namespace fs = std::filesystem;

constexpr char decimal_comma = ','; // as ArcGIS writes in many locales; values are set apart by spaces

class Header {
public:
    explicit Header(fs::path file) : file_(std::move(file)) {}

    /// Takes a line such as `ncols 393`. Returns false for a line of values.
    bool take(const std::vector<std::string_view>& words, std::size_t line) {
        static const std::vector<std::string> keys{"ncols",     "nrows",    "xllcorner", "yllcorner", "xllcenter",
                                                   "yllcenter", "cellsize", "dx",        "dy",        "nodata_value"};
        if (parse_data_number(words[0], decimal_comma)) {
            return false;
        }
        const std::string key = replaced(lower_case(words[0]), "centre", "center");
        if (std::find(keys.begin(), keys.end(), key) == keys.end()) {
            refuse_line(
                file_, line,
                fmt::format("{} is no key of an ESRI ASCII grid; {}", in_quotes(words[0]), suggestion(key, keys)));
        }
        const auto value = words.size() == 2 ? parse_data_number(words[1], decimal_comma) : std::nullopt;
        if (!value || (std::isnan(*value) && key != "nodata_value") || !values_.emplace(key, *value).second) {
            refuse_line(file_, line, fmt::format("expected {} once, with one number", key));
        }
        return true;
    }

    /// `axis` is "x" or "y".
    [[nodiscard]] Spacing spacing(const std::string& axis) const {
        const std::string count_key = axis == "x" ? "ncols" : "nrows";
        const double count = required(count_key);
        const double step = values_.contains("d" + axis) ? required("d" + axis) : required("cellsize");
        if (count < 1 || count > std::numeric_limits<int>::max() || count != std::floor(count) || step <= 0) {
            refuse_file(file_, fmt::format("{} must be a whole number above 0, and cellsize above 0", count_key));
        }
        const bool centred = values_.contains(axis + "llcenter");
        if (centred && values_.contains(axis + "llcorner")) {
            refuse_file(file_, fmt::format("the header has both {0}llcorner and {0}llcenter", axis));
        }
        return {centred ? required(axis + "llcenter") : required(axis + "llcorner") + step / 2, step, int(count)};
    }

    /// Compared in single precision, since writers round the marker differently in the header and in the values.
    [[nodiscard]] float no_data() const {
        return values_.contains("nodata_value") ? float(required("nodata_value")) : -9999; // the format's default
    }

private:
    [[nodiscard]] double required(const std::string& key) const {
        if (!values_.contains(key)) {
            refuse_file(file_, fmt::format("the header of the ESRI ASCII grid lacks {}", key));
        }
        return values_.at(key);
    }

    fs::path file_;
    std::map<std::string, double> values_;
};

/// The grid itself names no coordinate system, but a .prj file beside it may.
std::string system_beside(const fs::path& file) {
    const auto projection = projection_beside(file);
    const std::string text = projection ? read_data_text(*projection) : "";
    return text.substr(std::min(text.find_first_not_of(" \t\n"), text.size()));
}

/// With its first row in the north.
Raster read_grid(const fs::path& file, Header& header) {
    const std::string text = read_data_text(file);
    Raster raster;
    std::size_t line_number = 0;
    std::vector<table_text::Line> rows;
    for (const auto line : split(text, '\n')) {
        ++line_number;
        const auto words = split_words(line);
        if (words.empty() || (raster.values.empty() && header.take(words, line_number))) {
            continue;
        }
        rows.push_back({line_number, line});
        const float no_data = header.no_data();
        for (const auto word : words) {
            const auto value = parse_data_number(word, decimal_comma);
            if (!value) {
                refuse_line(file, line_number, "expected a number, found " + in_quotes(word));
            }
            raster.values.push_back(float(*value) == no_data ? maths::not_a_number : *value);
        }
    }
    if (const std::size_t comma = text.find(','); comma != std::string::npos && !rows.empty() &&
                                                  &text[comma] >= rows[0].text.data()) { // or the header shows the mark
        table_text::require_clear_decimal_mark(file, rows, {' '});
    }
    raster.x = header.spacing("x");
    raster.y = header.spacing("y");
    if (raster.values.size() != std::size_t(raster.x.count) * raster.y.count) {
        refuse_file(file,
                    fmt::format("the header promises {} x {} = {} values, but there are {}", raster.x.count,
                                raster.y.count, std::size_t(raster.x.count) * raster.y.count, raster.values.size()));
    }
    return raster;
}

} // namespace

std::optional<fs::path> projection_beside(const fs::path& esri_ascii) {
    for (const char* extension : {".prj", ".PRJ"}) {
        if (fs::path projection = fs::path(esri_ascii).replace_extension(extension); fs::is_regular_file(projection)) {
            return projection;
        }
    }
    return std::nullopt;
}

Raster read_esri_ascii(const fs::path& file) {
    const std::string system = system_beside(file);
    if (is_geographic(system)) {
        refuse_degrees(file);
    }
    Header header(file);
    Raster raster = read_grid(file, header);
    flip_rows(raster);
    const double metres = metres_in_unit(system);
    for (Spacing* axis : {&raster.x, &raster.y}) {
        *axis = {axis->first * metres, axis->step * metres, axis->count};
    }
    return raster;
}

RasterFile open_esri_ascii(const fs::path& file) {
    Header header(file);
    const auto grid = std::make_shared<const Raster>(read_grid(file, header));
    const auto read = [grid](const CellWindow& window) {
        std::vector<double> values;
        for (int row = window.row; row < window.row + window.rows; ++row) {
            const auto first = grid->values.begin() + std::ptrdiff_t(row) * grid->x.count + window.column;
            values.insert(values.end(), first, first + window.columns);
        }
        return values;
    };
    const Lattice cells{grid->x.at(-0.5), grid->y.at(grid->y.count - 0.5), grid->x.step, grid->y.step, grid->x.count,
                        grid->y.count};
    return {file, cells, system_beside(file), "", header.no_data(), read};
}

} // namespace lockstep
