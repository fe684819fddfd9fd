#include "engine/input/numbers.hpp"
#include "engine/input/raster.hpp"
#include "physics/radio/setup/setup.hpp"

#include <fmt/core.h>

namespace lockstep::radio {
namespace {

constexpr int code_count = 256;

/// Puts the class under each terrain cell's centre on the terrain's grid, a block of cells at a time.
class ClutterReader {
public:
    ClutterReader(Setup& setup, Reading& reading)
        : setup_(setup), file_(open_raster(setup.settings.clutter->file, reading)) {
        const ClutterSettings& clutter = *setup.settings.clutter;
        setup.arrays.classes.resize(code_count);
        for (const auto& [name, own] : clutter.classes) {
            if (std::exchange(is_listed_[own.code], true)) {
                reading.error("model.clutter.classes." + name + ".code", "an earlier class has this code");
            }
            setup.arrays.classes[own.code] = own.clutter;
        }
        const std::string& from = setup.coordinates.system();
        const std::string to = system_of(file_.system, clutter.crs, reading);
        if (from.empty() && is_geographic(to)) {
            throw InputError("the clutter is in degrees, but the terrain names no coordinate system",
                             "add terrain.crs");
        }
        if (!from.empty() && !to.empty() && from != to && !(is_geographic(from) && is_geographic(to))) {
            require_gdal("clutter in another coordinate system than the terrain's", reading);
            if (!is_same_system(from, to)) {
                projection_.emplace(from, to);
            }
        }
    }

    void read(const CellWindow& block) const {
        const Ground& ground = setup_.network.ground;
        const std::vector<CellWindow> pixels = pixels_under(block);
        CellWindow window = pixels[0];
        for (const CellWindow& pixel : pixels) {
            window = window.joined(pixel);
        }
        const std::vector<double> values = file_.read(window);
        for (int cell = 0; cell < int(pixels.size()); ++cell) {
            const CellWindow& pixel = pixels[cell];
            const double value =
                values[std::size_t(pixel.row - window.row) * window.columns + pixel.column - window.column];
            setup_.arrays
                .codes[ground.index_of(block.column + cell % block.columns, block.row + cell / block.columns)] =
                code_of(value, block, cell);
        }
    }

private:
    [[nodiscard]] Location centre_of(const CellWindow& block, int cell) const {
        const Lattice& cells = setup_.network.ground.cells;
        const auto [row, column] = std::div(cell, block.columns);
        return {cells.x_of(block.column + column), cells.y_of(block.row + row)};
    }

    [[nodiscard]] std::vector<CellWindow> pixels_under(const CellWindow& block) const {
        constexpr double bias = 1e-6; // a centre on a border belongs to the east and south, whatever the rounding
        std::vector<Location> centres(block.cells());
        for (int cell = 0; cell < int(centres.size()); ++cell) {
            centres[cell] = centre_of(block, cell);
        }
        if (projection_) {
            projection_->apply(centres);
        }
        std::vector<CellWindow> pixels;
        for (const Location& centre : centres) {
            const double column = file_.cells.column_of(centre.x) + 0.5;
            const double row = file_.cells.row_of(centre.y) + 0.5;
            if (!(column >= -bias && column <= file_.cells.columns + bias && row >= -bias &&
                  row <= file_.cells.rows + bias)) {
                refuse_file(file_.path, "it does not cover the terrain's cell at " +
                                            setup_.coordinates.described(centre_of(block, int(pixels.size()))));
            }
            pixels.push_back({std::min(int(column + bias), file_.cells.columns - 1),
                              std::min(int(row + bias), file_.cells.rows - 1), 1, 1});
        }
        return pixels;
    }

    /// The file's mark for no data may be listed as a class, as for the sea.
    [[nodiscard]] std::uint8_t code_of(double value, const CellWindow& block, int cell) const {
        const double code = std::isnan(value) ? file_.no_data.value_or(value) : value;
        const bool is_code = code >= 0 && code < code_count && code == std::floor(code);
        if (!is_code || !is_listed_[std::size_t(code)]) {
            const std::string found = is_code ? fmt::format("the code {}, which is not among the classes,", code)
                                      : std::isnan(value)
                                          ? "no data"
                                          : fmt::format("{}, which is no whole number from 0 to 255,", value);
            refuse_file(file_.path,
                        fmt::format("it has {} at {}", found, setup_.coordinates.described(centre_of(block, cell))));
        }
        return std::uint8_t(code);
    }

    Setup& setup_;
    RasterFile file_;
    std::optional<Projection> projection_;
    std::array<bool, code_count> is_listed_{};
};

} // namespace

void read_clutter(Setup& setup, Reading& reading) {
    constexpr int side = 256;
    Ground& ground = setup.network.ground;
    if (ground.is_flat) {
        throw InputError("clutter is put on the terrain's grid, so it needs terrain",
                         "flat terrain is a formula with height: 0 m");
    }
    GroundArrays& arrays = setup.arrays;
    const ClutterReader reader(setup, reading);
    const CellWindow inner = inner_window(ground);
    arrays.codes.resize(ground.window.cells());
    for (int row = inner.row; row < inner.row + inner.rows; row += side) {
        for (int column = inner.column; column < inner.column + inner.columns; column += side) {
            reader.read(inner.shared_with({column, row, side, side}));
        }
    }
    repeat_outwards(ground, arrays.codes);

    const auto& classes = arrays.classes;
    ground.has_zones =
        std::any_of(classes.begin(), classes.end(), [](const auto& own) { return own.zone != Zone::inland; });
    if (std::any_of(classes.begin(), classes.end(), [](const auto& own) { return own.height > 0; })) {
        arrays.clutter_heights.resize(arrays.codes.size());
        std::transform(arrays.codes.begin(), arrays.codes.end(), arrays.clutter_heights.begin(),
                       [&](std::uint8_t code) { return float(classes[code].height); });
    }
}

} // namespace lockstep::radio
