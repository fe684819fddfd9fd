#include "engine/input/gdal_session.hpp"
#include "output/exports.hpp"
#include "output/files.hpp"

#include <limits>

namespace lockstep {
namespace {

namespace fs = std::filesystem;

template <class T>
void write_band(const fs::path& file, const std::vector<T>& values, const Variable& variable,
                const Georeference& place) {
    constexpr GDALDataType type = std::is_integral_v<T> ? GDT_Int32 : sizeof(T) == 4 ? GDT_Float32 : GDT_Float64;
    const auto require = [&](bool has_worked) {
        if (!has_worked) {
            fail_to_write(file, CPLGetLastErrorMsg());
        }
    };
    const Lattice& cells = place.cells;
    std::unique_ptr<void, decltype(&GDALClose)> dataset(
        GDALCreate(GDALGetDriverByName("GTiff"), file.c_str(), cells.columns, cells.rows, 1, type, nullptr), GDALClose);
    require(dataset != nullptr);
    std::array<double, 6> transform{cells.west, cells.width, 0, cells.north, 0, -cells.height};
    require(GDALSetGeoTransform(dataset.get(), transform.data()) == CE_None);
    require(place.system.empty() || GDALSetProjection(dataset.get(), place.system.c_str()) == CE_None);

    GDALRasterBandH band = GDALGetRasterBand(dataset.get(), 1);
    GDALSetDescription(band, variable.name.c_str());
    require(GDALSetRasterUnitType(band, variable.unit == "1" ? "" : variable.unit.c_str()) == CE_None);
    require(GDALSetRasterNoDataValue(band, std::is_integral_v<T> ? 0 : std::numeric_limits<double>::quiet_NaN()) ==
            CE_None);
    for (int row = 0; row < cells.rows; ++row) {
        auto* from = const_cast<T*>(values.data()) + std::size_t(cells.rows - 1 - row) * cells.columns;
        require(GDALRasterIO(band, GF_Write, 0, row, cells.columns, 1, from, cells.columns, 1, type, 0, 0) == CE_None);
    }
    dataset.reset(); // which writes what is cached, and before GDAL 3.7 returns no status
    require(CPLGetLastErrorType() < CE_Failure);
}

} // namespace

void write_geotiff(const fs::path& file, const Field& field, const std::string& unit, const Georeference& place) {
    const GdalSession session;
    write_then_rename(file, [&](const fs::path& partial) {
        const auto write = [&]<class T>(const std::vector<T>& values) {
            if constexpr (std::is_arithmetic_v<T>) {
                write_band(partial, values, {field.name, unit}, place);
            }
        };
        std::visit(write, field.values);
    });
    // GDAL puts a coordinate system that GeoTIFF's keys cannot hold into a file beside the map.
    const fs::path notes = fs::path(file) += ".aux.xml";
    fs::remove(notes);
    if (const fs::path written = file.string() + partial_suffix + ".aux.xml"; fs::exists(written)) {
        fs::rename(written, notes);
    }
}

} // namespace lockstep
