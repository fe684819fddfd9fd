#pragma once

#include "engine/compute/library_maths.hpp"
#include "engine/compute/physical_constants.hpp"
#include "engine/input/radio_zone.hpp"

namespace lockstep::radio {

namespace fast = maths::fast;

inline constexpr double earth_radius = 6371e3; ///< of the sphere that ITU-R's methods use
inline constexpr double degree = maths::pi / 180;

/// On a shorter path the loss is that of free space.
inline constexpr double shortest_path = 10;

using Zone = RadioZone;

enum class Polarization : std::uint8_t { vertical, horizontal };

/// A model and its settings, in SI. Percentages are shares of 1.
struct Propagation {
    enum class Type : std::uint8_t { free_space, two_ray, hata, cost231, tr38901, p1812 };
    enum class Diffraction : std::uint8_t { none, knife_edge, deygout, bullington };
    enum class Environment : std::uint8_t { large_city, urban, suburban, open };
    enum class EffectiveHeight : std::uint8_t { mast, relative };
    enum class Scenario : std::uint8_t { uma, umi, rma };
    enum class Condition : std::uint8_t { los, nlos, terrain };

    static constexpr int types = 6;

    Type type = Type::free_space;
    Diffraction diffraction = Diffraction::none;
    Environment environment = Environment::urban;
    EffectiveHeight effective_height = EffectiveHeight::mast;
    Scenario scenario = Scenario::uma;
    Condition condition = Condition::los;
    double earth_factor = 0;
    double offset = 0;
    double slope = 0;

    double permittivity = 0;
    double conductivity = 0;

    double building_height = 0;
    double street_width = 0;

    double time_share = 0;
    double location_share = 0;
    double location_std = 0;
    double refractivity_gradient = 0;
    double surface_refractivity = 0;
    double latitude = 0;

    bool operator==(const Propagation&) const = default;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool needs_profile() const {
        return type == Type::p1812 || diffraction != Diffraction::none || condition == Condition::terrain;
    }

    /// The radius of an Earth over which rays are straight.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE double effective_radius() const {
        return earth_radius * (type == Type::p1812 ? 157 / (157 - refractivity_gradient) : earth_factor);
    }
};

/// What a model needs to know of a path, beside the ground between its ends.
template <class Real>
struct Path {
    Real distance;
    Real frequency;
    Real tx_height; ///< above the ground, as is the next
    Real rx_height;
    Real rise;     ///< from the ground at the transmitter to that at the receiver
    Real altitude; ///< of the ground at the transmitter
    Real latitude; ///< of its middle, in degrees
    Polarization polarization;
    bool ends_at_sea;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real wavelength() const { return Real(si::speed_of_light) / frequency; }

    /// The receiving antenna, above the ground at the transmitter. All heights of a profile are from there.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real rx_top() const { return rise + rx_height; }
};

} // namespace lockstep::radio
