#include "engine/compute/maths.hpp"
#include "engine/input/binary_file.hpp"
#include "engine/input/numbers.hpp"
#include "engine/input/projection.hpp"
#include "engine/input/raster_file.hpp"
#include "engine/scenario/text.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace lockstep {
namespace {

namespace fs = std::filesystem;

constexpr SampleType height_type{SampleType::Kind::signed_integer, 2, true};
constexpr float void_mark = -32768;

/// The place of the south-west sample, from a name that starts as N46E014 does.
Location corner_of(const fs::path& file) {
    const std::string name = lower_case(file.filename().string());
    const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
    std::string pattern = name.substr(0, 8);
    std::replace_if(pattern.begin(), pattern.end(), is_digit, '0');
    pattern = replaced(replaced(pattern, "s", "n"), "w", "e");
    if (pattern.starts_with("n00e000") && !pattern.ends_with("0000")) {
        const Location corner{std::stod(name.substr(4, 3)) * (name[3] == 'w' ? -1 : 1),
                              std::stod(name.substr(1, 2)) * (name[0] == 's' ? -1 : 1)};
        if (corner.x >= -180 && corner.x < 180 && corner.y >= -90 && corner.y < 90) {
            return corner;
        }
    }
    refuse_file(file, "only its name says where an SRTM tile lies, so it must start as N46E014 or S34W071 does");
}

int side_of(const fs::path& file) {
    const std::uintmax_t bytes = fs::file_size(file);
    for (const int side : {1201, 3601}) {
        if (bytes == std::uintmax_t(height_type.bytes) * side * side) {
            return side;
        }
    }
    refuse_file(file, fmt::format("it has {} bytes, but an SRTM tile has 2884802 or 25934402; it may be cut short, "
                                  "or still zipped",
                                  bytes));
}

} // namespace

RasterFile open_srtm(const fs::path& file) {
    const Location corner = corner_of(file);
    const int side = side_of(file);
    const double cell = 1.0 / (side - 1);
    const auto read = [file, side](const CellWindow& window) {
        BinaryFile bytes(file, std::int64_t(window.row) * side * height_type.bytes, false);
        std::vector<double> heights;
        heights.reserve(window.cells());
        for (int row = 0; row < window.rows; ++row) {
            const std::vector<float> whole_row = bytes.samples(side, height_type);
            for (int column = window.column; column < window.column + window.columns; ++column) {
                heights.push_back(whole_row[column] == void_mark ? maths::not_a_number : whole_row[column]);
            }
        }
        return heights;
    };
    return {file, {corner.x - cell / 2, corner.y + 1 + cell / 2, cell, cell, side, side}, wgs84, "m", void_mark, read};
}

} // namespace lockstep
