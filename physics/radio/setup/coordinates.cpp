#include "physics/radio/setup/coordinates.hpp"

#include "engine/input/raster.hpp"
#include "engine/scenario/text.hpp"

#include <fmt/core.h>

namespace lockstep::radio {
namespace {

constexpr const char* if_swapped = "are lat and lon swapped? West and south are negative";
constexpr double nudge = 1e-4; ///< in degrees, for the derivatives of a projection

/// The metres in a degree to the east and to the north, on the WGS 84 ellipsoid.
Location metres_per_degree(double latitude) {
    constexpr double equatorial_radius = 6378137;
    constexpr double eccentricity_squared = 6.69437999014e-3;
    const double flattened = 1 - eccentricity_squared * maths::square(std::sin(latitude * degree));
    const double across = equatorial_radius * degree / std::sqrt(flattened);
    return {across * std::cos(latitude * degree), across * (1 - eccentricity_squared) / flattened};
}

/// How a place on the grid moves with a degree in this direction.
Location derivative(const Projection& from_degrees, Location place, Location direction) {
    const Location before = from_degrees({place.x - nudge * direction.x, place.y - nudge * direction.y});
    const Location after = from_degrees({place.x + nudge * direction.x, place.y + nudge * direction.y});
    return {(after.x - before.x) / (2 * nudge), (after.y - before.y) / (2 * nudge)};
}

std::string system_named(const std::string& crs, Reading& reading) {
    const std::string word = lower_case(replaced(crs, " ", ""));
    if (word == "local" || word == "geographic" || word == "epsg:4326") {
        return word == "local" ? "" : wgs84;
    }
    const std::string code = word.starts_with("epsg:") ? word.substr(5) : "";
    if (code.empty() || code.size() > 7 || code.find_first_not_of("0123456789") != std::string::npos) {
        throw InputError("expected geographic, local or a code such as EPSG:32633 as crs, found " + in_quotes(crs));
    }
    require_gdal("a coordinate system by its EPSG code", reading);
    return system_of_epsg(std::stoi(code));
}

} // namespace

Coordinates::Coordinates(std::string system, std::optional<Lattice> extent, Reading& reading)
    : system_(std::move(system)), extent_(extent), is_geographic_(lockstep::is_geographic(system_)) {
    if (is_geographic_ && extent &&
        (extent->west < -181 || extent->east() > 181 || extent->south() < -91 || extent->north > 91)) {
        throw InputError(fmt::format("the terrain is said to be in degrees, but it has {}", bounds()),
                         "longitudes go from -180 to 180; for a grid in metres, correct crs or the .prj file");
    }
    if (is_geographic_ || system_.empty()) {
        return;
    }
    if (!built_with_gdal) {
        const std::string text = lower_case(system_);
        for (const char* suspect : {"foot", "feet", "auxiliary_sphere", "pseudo"}) {
            if (text.find(suspect) != std::string::npos) {
                require_gdal("checking the scale of this projection", reading);
            }
        }
        reading.warn("model.terrain", "without GDAL its projection is not used: azimuths are from grid north, the "
                                      "latitude is that of propagation, and its scale is not checked");
        return;
    }
    from_degrees_.emplace(wgs84, system_);
    to_degrees_.emplace(system_, wgs84);
    require_true_scale();
}

void Coordinates::require_true_scale() const {
    const Location centre =
        (*to_degrees_)({(extent_->west + extent_->east()) / 2, (extent_->south() + extent_->north) / 2});
    const Location true_size = metres_per_degree(centre.y);
    const Location eastward = derivative(*from_degrees_, centre, {1, 0});
    const Location northward = derivative(*from_degrees_, centre, {0, 1});
    for (const double scale :
         {std::hypot(eastward.x, eastward.y) / true_size.x, std::hypot(northward.x, northward.y) / true_size.y}) {
        if (!(std::abs(scale - 1) <= 0.01)) {
            throw InputError(
                fmt::format(
                    "a metre on the ground is {:.4g} units of the terrain's projection, so distances would be wrong",
                    scale),
                "reproject it to UTM or to degrees, as with gdalwarp -t_srs EPSG:4326 -r bilinear");
        }
    }
}

bool Coordinates::holds(Location place) const {
    constexpr double reach = 0.5 + 1e-3; // of a cell from its centre, with rounding
    if (!extent_) {
        return !is_geographic_ || (std::abs(place.x) <= 180 && std::abs(place.y) <= 90);
    }
    const double column = extent_->column_of(place.x);
    const double row = extent_->row_of(place.y);
    return column >= -reach && column <= extent_->columns - 1 + reach && row >= -reach &&
           row <= extent_->rows - 1 + reach;
}

Location Coordinates::converted(const PlaceSettings& place, Reading& reading) const {
    if (place.is_in_degrees == is_geographic_) {
        return place.at;
    }
    if (!extent_) {
        throw InputError("without terrain the places must be all [x, y], or all lat and lon");
    }
    if (is_geographic_) {
        throw InputError("the terrain is in degrees, so a place needs lat and lon");
    }
    if (system_.empty()) {
        throw InputError("the terrain names no coordinate system, so a place cannot have lat and lon",
                         "give x and y, or add terrain.crs: geographic or EPSG:n");
    }
    require_gdal("lat and lon on a projected grid", reading);
    return (*from_degrees_)(place.at);
}

Location Coordinates::located(const PlaceSettings& place, Reading& reading) const {
    const Location on_grid = converted(place, reading);
    if (!holds(on_grid) && place.is_in_degrees && to_degrees_) {
        const Location south_west = (*to_degrees_)({extent_->west, extent_->south()});
        const Location north_east = (*to_degrees_)({extent_->east(), extent_->north});
        throw InputError(fmt::format("lat {}, lon {} is off the terrain, which has {}, or about lat {:.5f} to {:.5f} "
                                     "and lon {:.5f} to {:.5f}",
                                     place.at.y, place.at.x, bounds(), south_west.y, north_east.y, south_west.x,
                                     north_east.x),
                         if_swapped);
    }
    if (!holds(on_grid)) {
        throw InputError(fmt::format("{} is off the terrain, which has {}", described(on_grid), bounds()),
                         place.is_in_degrees ? if_swapped : "are x and y swapped, or meant as lat and lon?");
    }
    return on_grid;
}

std::vector<Location> Coordinates::in_degrees(std::vector<Location> places) const {
    if (to_degrees_) {
        to_degrees_->apply(places);
    } else if (!is_geographic_) {
        places.assign(places.size(), {maths::not_a_number, maths::not_a_number});
    }
    return places;
}

Origin origin_in_degrees(Location place) {
    return {place, std::sin(place.y * degree), std::cos(place.y * degree), true};
}

Origin Coordinates::origin_at(Location place) const {
    if (!to_degrees_) {
        return is_geographic_ ? origin_in_degrees(place) : Origin{place};
    }
    Origin origin = origin_in_degrees((*to_degrees_)(place));
    const Location north = derivative(*from_degrees_, origin.place, {0, 1});
    const double length = std::hypot(north.x, north.y);
    if (!(length > 0)) {
        throw InputError(fmt::format("the terrain's projection has no north at {}", described(place)));
    }
    origin.north = {north.x / length, north.y / length};
    origin.place = place;
    return origin;
}

std::string Coordinates::described(Location place) const {
    return is_geographic_ ? fmt::format("lat {:.8g}, lon {:.8g}", place.y, place.x)
                          : fmt::format("x = {:.9g} m, y = {:.9g} m", place.x, place.y);
}

std::string Coordinates::bounds() const {
    const Lattice cells = extent_.value_or(Lattice{-180, 90, 1, 1, 360, 180});
    return is_geographic_ ? fmt::format("lat {:.7g} to {:.7g} and lon {:.7g} to {:.7g}", cells.south(), cells.north,
                                        cells.west, cells.east())
                          : fmt::format("x from {:.9g} to {:.9g} m and y from {:.9g} to {:.9g} m", cells.west,
                                        cells.east(), cells.south(), cells.north);
}

std::string system_of(const std::string& named, const std::optional<std::string>& crs, Reading& reading) {
    const bool is_engineering = lower_case(named).starts_with("local_cs") || lower_case(named).starts_with("engcrs");
    if (named.empty() || is_engineering) {
        return crs ? system_named(*crs, reading) : "";
    }
    const std::string stated = crs ? system_named(*crs, reading) : named;
    const bool agree = stated == named || (is_geographic(stated) ? is_geographic(named)
                                                                 : !stated.empty() && is_same_system(stated, named));
    if (!agree) {
        throw InputError(fmt::format("crs is {}, but the file names another system: {}", *crs, in_quotes(named)),
                         "remove crs, or correct the file, as with gdal_translate -a_srs");
    }
    return named;
}

RasterFile open_raster(const InputFile& file, Reading& reading) {
    if (!built_with_gdal && needs_gdal(file.path)) {
        reading.note_missing_library("GDAL");
    }
    hash_side_files(file.path, needs_gdal(file.path), reading);
    return open_raster_file(file.path);
}

void require_gdal(const std::string& purpose, Reading& reading) {
    if (!built_with_gdal) {
        reading.note_missing_library("GDAL");
        throw InputError(purpose + " needs GDAL, which this build lacks", "install GDAL and build again");
    }
}

void name_coordinate_plainly(Table::Column& column) {
    const bool is_latitude = column.name == "lat" || column.name == "latitude";
    if (is_latitude || column.name == "lon" || column.name == "long" || column.name == "lng" ||
        column.name == "longitude") {
        column.name = is_latitude ? "lat" : "lon";
        column.unit = lower_case(column.unit).starts_with("deg") || column.unit == "\u00B0" ? "" : column.unit;
    }
}

} // namespace lockstep::radio
