#include "engine/input/raster.hpp"

#include "engine/input/numbers.hpp"

#include <algorithm>

namespace lockstep {

void flip_rows(Raster& raster) {
    const auto row = [&](int index) { return raster.values.begin() + std::ptrdiff_t(index) * raster.x.count; };
    for (int south = 0, north = raster.y.count - 1; south < north; ++south, --north) {
        std::swap_ranges(row(south), row(south + 1), row(north));
    }
}

void refuse_degrees(const std::filesystem::path& file) {
    refuse_file(file, "its coordinates are in degrees; project it to metres first, as with gdalwarp -t_srs");
}

} // namespace lockstep
