#pragma once

#include "engine/compute/lattice.hpp"
#include "physics/radio/method/propagation.hpp"

namespace lockstep::radio {

/// The start of many tracks.
struct Origin {
    Location place;
    double sin_latitude = 0;
    double cos_latitude = 1;
    bool has_latitude = false;

    /// True north, as a unit vector of the grid.
    Location north{0, 1};
};

/// The way from one place to another: a great circle between latitudes and longitudes, and else a straight line.
class Track {
public:
    LOCKSTEP_HOST_DEVICE Track(const Origin& from, Location to, bool is_geographic)
        : from_(from), to_(to), is_geographic_(is_geographic) {
        const double along_x = to.x - from.place.x;
        const double along_y = to.y - from.place.y;
        if (is_geographic) {
            const double cos_there = fast::cos(to.y * degree);
            const double across = maths::square(fast::sin(along_x * (degree / 2))) * cos_there;
            const double haversine = maths::square(fast::sin(along_y * (degree / 2))) + from.cos_latitude * across;
            distance_ = 2 * earth_radius * fast::asin(maths::sqrt(haversine));
            eastward_ = fast::sin(along_x * degree) * cos_there;
            northward_ = fast::sin(along_y * degree) + 2 * from.sin_latitude * across;
        } else {
            distance_ = maths::sqrt(along_x * along_x + along_y * along_y);
            eastward_ = along_x * from.north.y - along_y * from.north.x;
            northward_ = along_x * from.north.x + along_y * from.north.y;
        }
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE double distance() const { return distance_; }

    /// The east and north parts of the direction at the start. A track of no length heads north.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Location heading() const {
        constexpr double rounding = 1e-6;
        const double scale = fast::reciprocal_sqrt(eastward_ * eastward_ + northward_ * northward_);
        return distance_ < rounding ? Location{0, 1} : Location{eastward_ * scale, northward_ * scale};
    }

    /// The place after a share of the way.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Location place_at(double share) const {
        if (share == 0 || share == 1) {
            return share == 0 ? from_.place : to_;
        }
        if (is_geographic_) {
            return on_great_circle(from_, heading(), share * distance_ / earth_radius);
        }
        return {from_.place.x + share * (to_.x - from_.place.x), from_.place.y + share * (to_.y - from_.place.y)};
    }

    /// In degrees, after going so far from the start along the first heading.
    template <class Real>
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real latitude_after(Real distance) const {
        const Real arc = distance / Real(earth_radius);
        const Real sine =
            Real(from_.sin_latitude) * fast::cos(arc) + Real(from_.cos_latitude * heading().y) * fast::sin(arc);
        return fast::asin(maths::clamp<Real>(sine, -1, 1)) / Real(degree);
    }

private:
    static LOCKSTEP_OUT_OF_LINE Location on_great_circle(const Origin& from, Location heading, double arc) {
        const double sin_arc = fast::sin(arc);
        const double cos_arc = fast::cos(arc);
        const double polar = from.sin_latitude * cos_arc + from.cos_latitude * sin_arc * heading.y;
        const double in_meridian = from.cos_latitude * cos_arc - from.sin_latitude * sin_arc * heading.y;
        return {from.place.x + fast::atan2(sin_arc * heading.x, in_meridian) / degree, fast::asin(polar) / degree};
    }

    const Origin& from_;
    Location to_;
    bool is_geographic_;
    double distance_;
    double eastward_;
    double northward_;
};

} // namespace lockstep::radio
