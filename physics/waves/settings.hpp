#pragma once

#include "engine/input/plane_field.hpp"
#include "engine/scenario/collections.hpp"

/// The keys under `model`, in SI. Their meaning and defaults are in keys.cpp.
namespace lockstep::waves {

using Pair = std::array<double, 2>;

struct Domain {
    Pair x{};
    std::optional<Pair> y;
    double spacing = 0;
};

struct Bathymetry {
    std::optional<PlaneField> elevation;
    std::optional<PlaneField> depth;
    bool extend = false;
};

struct Boundary {
    enum class Type : std::uint8_t { wall, periodic, sponge };

    Type type = Type::wall;
    double width = 0; ///< 0 unless it is a sponge
};

struct Boundaries {
    Boundary west;
    Boundary east;
    Boundary south;
    Boundary north;
};

struct Initial {
    enum class Type : std::uint8_t { rest, surface, solitary };

    Type type = Type::rest;
    PlaneField eta;
    std::array<PlaneField, 2> velocity;
    double height = 0;
    Pair at{};
    double direction = 0;
};

struct Wavemaker {
    enum class Type : std::uint8_t { regular, jonswap, tma, series };

    Type type = Type::regular;
    double x = 0;
    double height = 0; ///< the significant one, of a spectrum
    double period = 0; ///< the peak one, of a spectrum
    double direction = 0;
    std::optional<double> ramp;
    double gamma = 0;
    std::optional<Pair> frequencies;
    std::int64_t components = 0;
    double spread = 0;
    InputFile eta;
};

struct Friction {
    enum class Type : std::uint8_t { none, manning, quadratic };

    Type type = Type::none;
    double n = 0;
    double cd = 0;
};

struct Breaking {
    double onset = 0;
    double stop = 0;
};

struct Gauge {
    Pair at{};
};

struct Transect {
    Pair from{};
    Pair to{};
    std::optional<double> at;
};

struct Settings {
    bool dispersive = true;
    double alpha = 1;
    Domain grid;
    Bathymetry bathymetry;
    double water_level = 0;
    Boundaries boundaries;
    Initial initial;
    std::vector<Named<Wavemaker>> wavemakers;
    std::optional<Friction> friction;
    std::optional<Breaking> breaking;
    double dry_depth = 0;
    double cfl = 0;
    std::int64_t sweeps = 1;
    double statistics_from = 0;
    double flood_depth = 0;
    std::vector<Named<Gauge>> gauges;
    std::vector<Named<Transect>> transects;
};

Type<Settings> model_keys();

/// The greatest angle between a wavemaker's waves and x.
inline constexpr double widest_direction = maths::pi / 3;

} // namespace lockstep::waves
