#pragma once

#include "engine/input/projection.hpp"
#include "engine/input/raster_file.hpp"
#include "engine/input/table.hpp"
#include "physics/radio/settings.hpp"

namespace lockstep::radio {

/// The system in which all work is done: the terrain's own.
class Coordinates {
public:
    Coordinates() = default;

    /// `system` is empty for a local one, and `extent` none without terrain. Throws an InputError if distances on the
    /// grid are not those on the ground.
    Coordinates(std::string system, std::optional<Lattice> extent, Reading& reading);

    [[nodiscard]] const std::string& system() const { return system_; }
    [[nodiscard]] bool is_geographic() const { return is_geographic_; }
    [[nodiscard]] bool holds(Location place) const;

    /// On the grid, but maybe off the terrain. Throws an InputError if the grid takes no such places.
    [[nodiscard]] Location converted(const PlaceSettings& place, Reading& reading) const;

    /// The same for a place that must be on the terrain.
    [[nodiscard]] Location located(const PlaceSettings& place, Reading& reading) const;

    /// NaN on a local grid.
    [[nodiscard]] std::vector<Location> in_degrees(std::vector<Location> places) const;

    [[nodiscard]] Origin origin_at(Location place) const;
    [[nodiscard]] std::string described(Location place) const;
    [[nodiscard]] std::string bounds() const;

private:
    void require_true_scale() const;

    std::string system_;
    std::optional<Lattice> extent_;
    bool is_geographic_ = false;
    std::optional<Projection> from_degrees_;
    std::optional<Projection> to_degrees_;
};

Origin origin_in_degrees(Location place);

/// The system of a raster: the one that it names, or else the scenario's word, which is `crs`.
std::string system_of(const std::string& named, const std::optional<std::string>& crs, Reading& reading);

RasterFile open_raster(const InputFile& file, Reading& reading);

/// Throws an InputError in a build without GDAL.
void require_gdal(const std::string& purpose, Reading& reading);

/// Gives a column of latitudes or longitudes the name `lat` or `lon`, and no unit.
void name_coordinate_plainly(Table::Column& column);

} // namespace lockstep::radio
