#pragma once

#include "engine/compute/lattice.hpp"

#include <memory>
#include <span>
#include <string>

/// Coordinate systems, which are named by their WKT.
namespace lockstep {

inline const std::string wgs84 =
    R"(GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],)"
    R"(PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]])";

/// Whether its coordinates are longitude and latitude.
bool is_geographic(const std::string& system);

/// The metres in a unit of its coordinates, such as the foot of a State Plane; 1 if it names none.
double metres_in_unit(const std::string& system);

/// What a file names, without its datum and unit of heights, and in a form that a written map can carry.
std::string horizontal_system(const std::string& system);

// What follows throws an InputError in a build without GDAL.

std::string system_of_epsg(int code);
bool is_same_system(const std::string& one, const std::string& other);

/// From the coordinates of one system to those of another.
class Projection {
public:
    Projection(const std::string& from, const std::string& to);

    /// A place that has no image becomes NaN.
    void apply(std::span<Location> places) const;

    [[nodiscard]] Location operator()(Location place) const {
        apply({&place, 1});
        return place;
    }

private:
    std::shared_ptr<void> transformation_;
};

} // namespace lockstep
