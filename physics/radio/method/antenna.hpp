#pragma once

#include "engine/compute/binary_search.hpp"
#include "engine/compute/vector3.hpp"
#include "physics/radio/method/propagation.hpp"

namespace lockstep::radio {

struct PatternRow {
    double degrees;
    double attenuation;
};

/// Some rows of the network's patterns. Their angles rise, from at most 0 to at least 360 degrees.
struct PatternRows {
    int first = 0;
    int last = 0;

    /// Linear in dB, at an angle from -180 to 180 degrees.
    template <class Real>
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real attenuation(const PatternRow* rows, Real degrees) const {
        const double angle = degrees < 0 ? double(degrees) + 360 : double(degrees);
        const int low = last_where(first, last, [&](int row) { return rows[row].degrees <= angle; });
        const Real share = Real(angle - rows[low].degrees) / Real(rows[low + 1].degrees - rows[low].degrees);
        return Real(rows[low].attenuation) + share * Real(rows[low + 1].attenuation - rows[low].attenuation);
    }
};

/// Angles are in radians, and levels in dB.
struct Antenna {
    enum class Type : std::uint8_t { isotropic, sector, msi };

    Type type = Type::isotropic;
    bool is_counterclockwise = false;
    double gain = 0;
    double horizontal_beamwidth = 0;
    double vertical_beamwidth = 0;
    double front_to_back = 0;
    double side_lobe = 0;
    PatternRows horizontal;
    PatternRows vertical;
};

/// How an antenna is turned. Tilts are positive down.
struct Mounting {
    double sin_azimuth = 0;
    double cos_azimuth = 1;
    double sin_tilt = 0;
    double cos_tilt = 1;
    double electrical_tilt = 0;
};

/// The ray's direction as it leaves the mast, to the east, north and up, but not of unit length.
template <class Real>
LOCKSTEP_HOST_DEVICE Vector3<Real> departure_of(const Path<Real>& path, Real eastward, Real northward) {
    constexpr auto standard_radius = Real(4.0 / 3 * earth_radius);
    constexpr auto least_distance = Real(1e-6); // so that a ray straight down keeps its bearing
    const Real distance = maths::max(path.distance, least_distance);
    return {distance * eastward, distance * northward,
            path.rx_top() - path.tx_height - distance * distance / (2 * standard_radius)};
}

/// How far the gain in a direction is below the peak.
template <class Real>
LOCKSTEP_HOST_DEVICE Real attenuation_of(const Antenna& antenna, const PatternRow* rows, const Mounting& mounting,
                                         Vector3<Real> ray) {
    if (antenna.type == Antenna::Type::isotropic) {
        return 0;
    }
    const Real ahead = ray.x * Real(mounting.sin_azimuth) + ray.y * Real(mounting.cos_azimuth);
    const Real right = ray.x * Real(mounting.cos_azimuth) - ray.y * Real(mounting.sin_azimuth);
    const Real along_beam = ahead * Real(mounting.cos_tilt) - ray.z * Real(mounting.sin_tilt);
    const Real above_beam = ahead * Real(mounting.sin_tilt) + ray.z * Real(mounting.cos_tilt);
    const Real across = fast::atan2(right, along_beam);
    const Real down = fast::atan2(-above_beam, maths::sqrt(along_beam * along_beam + right * right));
    if (antenna.type == Antenna::Type::msi) {
        return antenna.horizontal.attenuation(rows, (antenna.is_counterclockwise ? -across : across) / Real(degree)) +
               antenna.vertical.attenuation(rows, down / Real(degree));
    }
    const Real vertical =
        12 * maths::square((down - Real(mounting.electrical_tilt)) / Real(antenna.vertical_beamwidth));
    return maths::min(Real(antenna.front_to_back), 12 * maths::square(across / Real(antenna.horizontal_beamwidth)) +
                                                       maths::min(Real(antenna.side_lobe), vertical));
}

} // namespace lockstep::radio
