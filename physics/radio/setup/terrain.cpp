#include "engine/input/numbers.hpp"
#include "engine/input/plane_field.hpp"
#include "engine/scenario/text.hpp"
#include "physics/radio/setup/setup.hpp"

#include <fmt/core.h>

namespace lockstep::radio {
namespace {

constexpr double most_cells_across = 1e6;
constexpr int rows_at_once = 256;

int cells_across(double count) {
    if (count > most_cells_across) {
        throw InputError(fmt::format("that is {:.3g} cells across, and the most is {:.0f}", count, most_cells_across),
                         "make the cells larger");
    }
    return std::max(1, int(std::round(count)));
}

/// Where a tile lies on a lattice.
CellWindow place_on(const Lattice& cells, const RasterFile& tile) {
    const double column = (tile.cells.west - cells.west) / cells.width;
    const double row = (cells.north - tile.cells.north) / cells.height;
    const double misfit = std::max({std::abs(column - std::round(column)), std::abs(row - std::round(row)),
                                    std::abs(tile.cells.width / cells.width - 1) * tile.cells.columns,
                                    std::abs(tile.cells.height / cells.height - 1) * tile.cells.rows});
    if (!(misfit < 0.01) || std::max(std::abs(column), std::abs(row)) > 10 * most_cells_across) {
        refuse_file(tile.path,
                    "its cells are not on the lattice of the first tile; join the tiles first, as with gdalwarp");
    }
    return {int(std::round(column)), int(std::round(row)), tile.cells.columns, tile.cells.rows};
}

Lattice bounding_lattice(const std::vector<RasterFile>& tiles) {
    const Lattice& first = tiles[0].cells;
    CellWindow whole{0, 0, first.columns, first.rows};
    for (const RasterFile& tile : tiles) {
        whole = whole.joined(place_on(first, tile));
        if (const int across = std::max(whole.columns, whole.rows); across > most_cells_across) {
            refuse_file(tile.path, fmt::format("with it the terrain is {} cells across, and the most is {:.0f}", across,
                                               most_cells_across));
        }
    }
    return {first.west + whole.column * first.width,
            first.north - whole.row * first.height,
            first.width,
            first.height,
            whole.columns,
            whole.rows};
}

/// A tile that names no system has that of the others.
std::string named_system(const std::vector<RasterFile>& tiles) {
    std::string system;
    for (const RasterFile& tile : tiles) {
        system = system.empty() ? tile.system : system;
        const bool both_in_degrees = is_geographic(system) && is_geographic(tile.system);
        if (!tile.system.empty() && tile.system != system && !both_in_degrees &&
            !(built_with_gdal && is_same_system(system, tile.system))) {
            refuse_file(tile.path,
                        "its coordinate system is not that of the other tiles; join them first, as with gdalwarp");
        }
    }
    return system;
}

void check_terrain_keys(const TerrainSettings& terrain) {
    const int of_formula = int(terrain.x.has_value()) + int(terrain.y.has_value()) +
                           int(terrain.resolution.has_value()) + int(terrain.height.has_value());
    if (terrain.files ? of_formula > 0 : of_formula % 4 != 0) {
        throw InputError("give either file, or all of x, y, resolution and height");
    }
    if ((terrain.unit || terrain.voids) && !terrain.files) {
        throw InputError("unit and voids are for a file");
    }
    if (terrain.crs && !terrain.files && !terrain.height) {
        throw InputError("crs is for a file or a formula");
    }
}

/// Without terrain the first place decides.
bool has_places_in_degrees(const Settings& settings) {
    if (settings.area && *settings.area) {
        return (*settings.area)->lat.has_value();
    }
    for (const auto& transmitter : settings.transmitters) {
        if (const auto& at = transmitter.value.at ? transmitter.value.at : settings.transmitter_defaults.at) {
            return at->is_in_degrees;
        }
    }
    for (const auto& link : settings.links) {
        if (link.value.from) {
            return link.value.from->is_in_degrees;
        }
    }
    return false;
}

void sample_formula(Setup& setup) {
    const Ground& ground = setup.network.ground;
    const CellWindow inner = inner_window(ground);
    PlaneField field;
    field.formula = *setup.settings.terrain.height;
    for (int first = inner.row; first < inner.row + inner.rows; first += rows_at_once) {
        const int rows = std::min(rows_at_once, inner.row + inner.rows - first);
        const std::vector<double> heights =
            sample(field, {ground.cells.x_of(inner.column), ground.cells.width, inner.columns},
                   {ground.cells.y_of(first), -ground.cells.height, rows})
                .values;
        for (int row = 0; row < rows; ++row) {
            std::copy_n(&heights[std::size_t(row) * inner.columns], inner.columns,
                        &setup.arrays.heights[ground.index_of(inner.column, first + row)]);
        }
    }
}

/// It fills the cells that earlier tiles have left without data.
void read_tile(Setup& setup, const RasterFile& tile, const std::optional<std::string>& unit) {
    const Ground& ground = setup.network.ground;
    const CellWindow whole = place_on(ground.cells, tile);
    const CellWindow needed = whole.shared_with(ground.window);
    const bool is_overruled = unit && !tile.unit.empty() && !is_convertible(tile.unit, units::length);
    const Conversion to_metres = conversion_for({tile.path, unit, {}}, is_overruled ? "" : tile.unit, units::length);
    for (int first = needed.row; first < needed.row + needed.rows && needed.columns > 0; first += rows_at_once) {
        const int rows = std::min(rows_at_once, needed.row + needed.rows - first);
        const std::vector<double> values =
            tile.read({needed.column - whole.column, first - whole.row, needed.columns, rows});
        for (int row = 0; row < rows; ++row) {
            float* heights = &setup.arrays.heights[ground.index_of(needed.column, first + row)];
            for (int column = 0; column < needed.columns; ++column) {
                const double height = to_metres(values[std::size_t(row) * needed.columns + column]);
                if (std::isnan(heights[column]) && height >= true_heights.low && height <= true_heights.high) {
                    heights[column] = float(height);
                }
            }
        }
    }
}

void fill_voids(Setup& setup, Reading& reading) {
    const Ground& ground = setup.network.ground;
    const CellWindow inner = inner_window(ground);
    const std::optional<double>& filling = setup.settings.terrain.voids;
    std::size_t count = 0;
    Location first;
    for (int row = inner.row; row < inner.row + inner.rows; ++row) {
        for (int column = inner.column; column < inner.column + inner.columns; ++column) {
            if (float& height = setup.arrays.heights[ground.index_of(column, row)]; std::isnan(height)) {
                first = count++ == 0 ? Location{ground.cells.x_of(column), ground.cells.y_of(row)} : first;
                height = float(filling.value_or(0));
            }
        }
    }
    const std::string found = fmt::format(
        "{} of the {} cells that are needed have no data, or a height outside {} to {} m; the first is at {}", count,
        inner.cells(), true_heights.low, true_heights.high, setup.coordinates.described(first));
    if (count > 0 && !filling) {
        throw InputError(found, "fill them, as with gdal_fillnodata, add the missing tile, or give voids a height");
    }
    if (count > 0) {
        reading.warn("model.terrain.voids", fmt::format("{}; they are set to {:g} m", found, *filling));
    }
}

} // namespace

Lattice lattice_between(Interval x, Interval y, double size, const std::string& path, Reading& reading) {
    constexpr double rounding = 0.01; // of a cell
    const Location counts{(x[1] - x[0]) / size, (y[1] - y[0]) / size};
    Lattice cells{x[0], y[1], size, size, cells_across(counts.x), cells_across(counts.y)};
    if (std::abs(counts.x - cells.columns) < rounding && std::abs(counts.y - cells.rows) < rounding) {
        cells.width = (x[1] - x[0]) / cells.columns;
        cells.height =
            std::abs((y[1] - y[0]) / cells.rows / cells.width - 1) < 1e-12 ? cells.width : (y[1] - y[0]) / cells.rows;
    } else {
        reading.warn(
            path,
            fmt::format(
                "it is no whole number of cells, so its eastern edge is moved to {:.9g} and its southern to {:.9g}",
                cells.east(), cells.south()));
    }
    return cells;
}

CellWindow inner_window(const Ground& ground) {
    return ground.window.shared_with({0, 0, ground.cells.columns, ground.cells.rows});
}

TerrainSource open_terrain(Setup& setup, Reading& reading) {
    const TerrainSettings& terrain = setup.settings.terrain;
    check_terrain_keys(terrain);
    TerrainSource source;
    if (!setup.settings.has_terrain()) {
        setup.coordinates = {has_places_in_degrees(setup.settings) ? wgs84 : "", std::nullopt, reading};
        return source;
    }
    for (const InputFile& file : terrain.files.value_or(std::vector<InputFile>())) {
        source.tiles.push_back(open_raster(file, reading));
    }
    source.cells = terrain.files
                       ? bounding_lattice(source.tiles)
                       : lattice_between(*terrain.x, *terrain.y, *terrain.resolution, "model.terrain", reading);
    const std::string system = system_of(named_system(source.tiles), terrain.crs, reading);
    if (!terrain.files && is_geographic(system)) {
        throw InputError("a formula's x and y are in metres, so its crs cannot be geographic");
    }
    const Lattice& cells = source.cells;
    if (system.empty() && !terrain.crs && terrain.files && cells.width < 0.1 && std::abs(cells.west) <= 181 &&
        std::abs(cells.north) <= 91) {
        throw InputError("the file names no coordinate system, and its cells look like degrees",
                         "add crs: geographic, or crs: local if they are metres");
    }
    setup.coordinates = {system, cells, reading};
    return source;
}

void read_heights(Setup& setup, const TerrainSource& terrain, Reading& reading) {
    const Ground& ground = setup.network.ground;
    setup.arrays.heights.assign(ground.window.cells(), terrain.tiles.empty() ? 0 : float(maths::not_a_number));
    if (ground.is_flat) {
        return;
    }
    for (std::size_t tile = 0; tile < terrain.tiles.size(); ++tile) {
        const auto& own_unit = (*setup.settings.terrain.files)[tile].unit;
        read_tile(setup, terrain.tiles[tile], own_unit ? own_unit : setup.settings.terrain.unit);
    }
    terrain.tiles.empty() ? sample_formula(setup) : fill_voids(setup, reading);
    repeat_outwards(ground, setup.arrays.heights);
}

} // namespace lockstep::radio
