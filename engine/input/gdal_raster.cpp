#include "engine/compute/maths.hpp"
#include "engine/input/gdal_session.hpp"
#include "engine/input/numbers.hpp"
#include "engine/input/raster.hpp"
#include "engine/input/raster_file.hpp"
#include "engine/scenario/input_file.hpp"
#include "engine/scenario/text.hpp"

#include <algorithm>
#include <cpl_string.h>
#include <fmt/core.h>
#include <memory>
#include <ogr_srs_api.h>

namespace lockstep {
namespace {

namespace fs = std::filesystem;

using Dataset = std::shared_ptr<void>;

Dataset open_raster(const fs::path& file, const std::string& variable) {
    const std::string name =
        variable.empty() ? file.string() : fmt::format("NETCDF:\"{}\":{}", file.string(), variable);
    GDALDatasetH handle = GDALOpenEx(name.c_str(), GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR, nullptr, nullptr, nullptr);
    if (handle == nullptr) {
        refuse_file(file, fmt::format("GDAL cannot read it as a raster: {}", CPLGetLastErrorMsg()));
    }
    Dataset dataset(handle, GDALClose);
    if (GDALGetRasterCount(handle) == 0) {
        refuse_file(file, "it holds several variables; choose one with the key \"variable\"");
    }
    if (GDALGetRasterCount(handle) > 1) {
        refuse_file(file,
                    fmt::format("it has {} bands; keep one, as with gdal_translate -b", GDALGetRasterCount(handle)));
    }
    return dataset;
}

/// Metres per unit of the raster's coordinates.
double coordinate_scale(GDALDatasetH dataset, const fs::path& file) {
    if (OGRSpatialReferenceH system = GDALGetSpatialRef(dataset)) {
        if (OSRIsGeographic(system) != 0) {
            refuse_degrees(file);
        }
        return OSRGetLinearUnits(system, nullptr);
    }
    // A NetCDF file with no coordinate system still gives the unit of its axis, as NAME#units=UNIT.
    for (char** item = GDALGetMetadata(dataset, nullptr); item != nullptr && *item != nullptr; ++item) {
        const std::string entry = lower_case(*item);
        for (const std::string axis : {"x", "easting", "lon", "longitude"}) {
            if (const std::string key = axis + "#units="; entry.starts_with(key)) {
                if (entry.substr(key.size()).starts_with("degree")) {
                    refuse_degrees(file);
                }
                return conversion_for({file, {}, {}}, entry.substr(key.size()), units::length)(1);
            }
        }
    }
    return 1;
}

/// The part of a file's axis that is needed.
struct Window {
    int offset;
    Spacing spacing; ///< its step is negative where the file runs against the map's axis
};

Window window_round(const Spacing& pixels, const Spacing& points) {
    const double one_end = pixels.index_of(points.first);
    const double other_end = pixels.index_of(points.at(points.count - 1));
    const auto held = [&](double index) { return int(std::clamp(index, 0.0, pixels.count - 1.0)); };
    const int first = held(std::floor(std::min(one_end, other_end)));
    const int last = held(std::ceil(std::max(one_end, other_end)));
    return {first, {pixels.at(first), pixels.step, last - first + 1}};
}

template <class T>
std::vector<T> read_window(GDALRasterBandH band, GDALDataType type, const CellWindow& window, const fs::path& file) {
    require_room(file, double(window.columns) * window.rows, "pixels under the model", sizeof(double) + 1);
    std::vector<T> values(window.cells());
    if (GDALRasterIO(band, GF_Read, window.column, window.row, window.columns, window.rows, values.data(),
                     window.columns, window.rows, type, 0, 0) != CE_None) {
        refuse_file(file, fmt::format("cannot read its values: {}", CPLGetLastErrorMsg()));
    }
    return values;
}

/// In the file's own order of rows.
std::vector<double> read_values(GDALRasterBandH band, const CellWindow& window, const fs::path& file) {
    auto values = read_window<double>(band, GDT_Float64, window, file);
    const auto valid = read_window<unsigned char>(GDALGetMaskBand(band), GDT_Byte, window, file);
    const double scale = GDALGetRasterScale(band, nullptr);
    const double offset = GDALGetRasterOffset(band, nullptr);
    for (std::size_t pixel = 0; pixel < valid.size(); ++pixel) {
        values[pixel] = valid[pixel] != 0 ? values[pixel] * scale + offset : maths::not_a_number;
    }
    return values;
}

std::array<double, 6> geotransform_of(GDALDatasetH dataset, const fs::path& file) {
    std::array<double, 6> map{};
    if (GDALGetGeoTransform(dataset, map.data()) != CE_None) {
        refuse_file(file, "it does not say where its pixels lie");
    }
    if (map[1] <= 0 || map[2] != 0 || map[4] != 0 || map[5] == 0) {
        refuse_file(file, "its pixels are rotated or mirrored; resample it north up, as with gdalwarp");
    }
    return map;
}

} // namespace

/// A GIS writes statistics and overviews when it only shows a raster, so those are left out.
std::vector<fs::path> side_files_for_gdal(const fs::path& file) {
    const GdalSession session;
    GDALDatasetH handle = GDALOpenEx(file.c_str(), GDAL_OF_RASTER, nullptr, nullptr, nullptr);
    if (handle == nullptr) {
        return {}; // to read it will say why
    }
    const Dataset dataset(handle, GDALClose);
    const CPLStringList names(GDALGetFileList(handle));
    std::vector<fs::path> files;
    for (int index = 0; index < names.size(); ++index) {
        const std::string name = names[index];
        if (std::error_code unseen;
            !name.ends_with(".aux.xml") && !name.ends_with(".ovr") && fs::is_regular_file(name, unseen)) {
            files.emplace_back(name);
        }
    }
    return files;
}

RasterFile open_with_gdal(const fs::path& file) {
    const GdalSession session;
    const Dataset dataset = open_raster(file, "");
    const std::array<double, 6> map = geotransform_of(dataset.get(), file);
    const int rows = GDALGetRasterYSize(dataset.get());
    const bool starts_in_south = map[5] > 0;
    const auto read = [dataset, file, rows, starts_in_south](CellWindow window) {
        const GdalSession reading;
        window.row = starts_in_south ? rows - window.row - window.rows : window.row;
        Raster part{{0, 1, window.columns},
                    {0, 1, window.rows},
                    read_values(GDALGetRasterBand(dataset.get(), 1), window, file),
                    ""};
        if (starts_in_south) {
            flip_rows(part);
        }
        return std::move(part.values);
    };
    GDALRasterBandH band = GDALGetRasterBand(dataset.get(), 1);
    int has_no_data = 0;
    const double no_data = GDALGetRasterNoDataValue(band, &has_no_data);
    return {file,
            {map[0], map[3] + (starts_in_south ? rows * map[5] : 0), map[1], std::abs(map[5]),
             GDALGetRasterXSize(dataset.get()), rows},
            GDALGetProjectionRef(dataset.get()),
            GDALGetRasterUnitType(band),
            has_no_data != 0 ? std::optional(no_data) : std::nullopt,
            read};
}

Raster read_with_gdal(const fs::path& file, const std::string& variable, const Spacing& x, const Spacing& y) {
    const GdalSession session;
    const Dataset dataset = open_raster(file, variable);
    const std::array<double, 6> map = geotransform_of(dataset.get(), file);
    const double metres = coordinate_scale(dataset.get(), file);
    const Window columns =
        window_round({(map[0] + map[1] / 2) * metres, map[1] * metres, GDALGetRasterXSize(dataset.get())}, x);
    const Window rows =
        window_round({(map[3] + map[5] / 2) * metres, map[5] * metres, GDALGetRasterYSize(dataset.get())}, y);

    GDALRasterBandH band = GDALGetRasterBand(dataset.get(), 1);
    const CellWindow window{columns.offset, rows.offset, columns.spacing.count, rows.spacing.count};
    Raster raster{columns.spacing, rows.spacing, read_values(band, window, file), GDALGetRasterUnitType(band)};
    if (raster.y.step < 0) {
        flip_rows(raster);
        raster.y = {raster.y.at(raster.y.count - 1), -raster.y.step, raster.y.count};
    }
    return raster;
}

} // namespace lockstep
