#include "physics/waves/setup/basin.hpp"

#include "physics/waves/method/losses.hpp"

#include <fmt/core.h>

namespace lockstep::waves {
namespace {

constexpr int least_cells = 8;

bool is_periodic_pair(const Boundary& low, const Boundary& high, const char* low_name, const char* high_name,
                      Reading& reading) {
    const bool periodic = low.type == Boundary::Type::periodic;
    if (periodic != (high.type == Boundary::Type::periodic) && reading.is_sound("model.boundaries")) {
        reading.error(fmt::format("model.boundaries.{}", periodic ? low_name : high_name),
                      fmt::format("{} and {} must both be periodic, or neither", low_name, high_name));
    }
    return periodic;
}

std::vector<double> sponge_profile(const Boundary& low, const Boundary& high, const Spacing& centres) {
    const auto strength = [](const Boundary& side, double distance) {
        return side.width > 0 ? sponge_strength(distance, side.width) : 0;
    };
    std::vector<double> profile(centres.count);
    for (int cell = 0; cell < centres.count; ++cell) {
        profile[cell] = std::max(strength(low, (cell + 0.5) * centres.step),
                                 strength(high, (centres.count - cell - 0.5) * centres.step));
    }
    return profile;
}

/// A depth that is taken for an elevation turns the sea into land.
void require_matching_sense(const std::string& heading, bool given_as_depth) {
    const bool holds_depth = names_depth(heading);
    if (given_as_depth ? names_elevation(heading) : holds_depth) {
        const char* held = holds_depth ? "depth" : "elevation";
        throw InputError(fmt::format("the file holds {}, positive {}", held, holds_depth ? "down" : "up"),
                         fmt::format("give it as bathymetry.{}", held));
    }
}

void set_surface(const Initial& initial, const Geometry& geometry, Setup& setup, Reading& reading) {
    const auto sampled = [&](const std::string& key, const PlaneField& field) {
        std::vector<double> values;
        reading.attempt("model.initial." + key, [&] { values = sample(field, geometry.x, geometry.y).values; });
        values.resize(setup.bed.size());
        return values;
    };
    setup.initial_eta = sampled("eta", initial.eta);
    setup.initial_qx = sampled("velocity.0", initial.velocity[0]);
    setup.initial_qy = sampled("velocity.1", initial.velocity[1]);
    if (!setup.grid.is_plane() &&
        std::any_of(setup.initial_qy.begin(), setup.initial_qy.end(), [](double v) { return v != 0; })) {
        reading.warn("model.initial.velocity", "a 1D run has no velocity along y, so it is left out");
        setup.initial_qy.assign(setup.bed.size(), 0);
    }
    for (std::size_t cell = 0; cell < setup.bed.size(); ++cell) {
        setup.initial_eta[cell] = std::max(setup.initial_eta[cell], setup.bed[cell]);
        setup.initial_qx[cell] *= setup.initial_eta[cell] - setup.bed[cell];
        setup.initial_qy[cell] *= setup.initial_eta[cell] - setup.bed[cell];
    }
}

/// The exact solitary wave of Serre's equations on a flat bed.
void set_solitary(const Initial& wave, const Geometry& geometry, Setup& setup) {
    geometry.require_inside(wave.at);
    const double depth = -geometry.probe_at(wave.at).sample(setup.grid, [&](int cell) { return setup.bed[cell]; });
    if (depth <= setup.constants.dry_depth) {
        throw InputError("the bed is dry here, and the wave takes its shape from the depth");
    }
    const double wavenumber = std::sqrt(3 * wave.height / (4 * depth * depth * (depth + wave.height)));
    const double celerity = std::sqrt(gravity<double> * (depth + wave.height));
    const Pair along{std::cos(wave.direction), setup.grid.is_plane() ? std::sin(wave.direction) : 0};
    for (int row = 0; row < geometry.y.count; ++row) {
        for (int column = 0; column < geometry.x.count; ++column) {
            const double bed = setup.bed[setup.grid.index(column, row)];
            const double distance =
                (geometry.x.at(column) - wave.at[0]) * along[0] + (geometry.y.at(row) - wave.at[1]) * along[1];
            const double rise = bed < 0 ? wave.height / maths::square(std::cosh(wavenumber * distance)) : 0;
            const double discharge = (rise - bed) * celerity * rise / (depth + rise);
            setup.initial_eta.push_back(std::max(bed, 0.0) + rise);
            setup.initial_qx.push_back(discharge * along[0]);
            setup.initial_qy.push_back(discharge * along[1]);
        }
    }
}

} // namespace

Probe Geometry::probe_at(const Pair& point) const {
    return {bracket_at(x.index_of(point[0]), x.count), bracket_at(y.index_of(point[1]), y.count)};
}

void Geometry::require_inside(const Pair& point) const {
    const double rounding = 1e-6 * x.step;
    const Pair low_edges{x.at(-0.5), y.at(-0.5)};
    for (int axis = 0; axis < 2; ++axis) {
        if (point[axis] < low_edges[axis] - rounding || point[axis] > high_edges[axis] + rounding) {
            throw InputError(fmt::format("{} = {:.10g} m is outside the grid, which runs from {:.10g} to {:.10g} m",
                                         "xy"[axis], point[axis], low_edges[axis], high_edges[axis]),
                             axis == 1 && y.count == 1 ? "a 1D run lies at y = 0" : "");
        }
    }
}

Pair cell_counts(const Domain& domain) {
    const auto along = [&](const Pair& edges) { return std::round((edges[1] - edges[0]) / domain.spacing); };
    return {along(domain.x), domain.y ? along(*domain.y) : 1};
}

Geometry geometry_of(const Domain& domain) {
    const auto [columns, rows] = cell_counts(domain);
    if (columns < least_cells || (domain.y && rows < least_cells)) {
        throw InputError(fmt::format("the grid has {} cells along {}, but it needs at least {}",
                                     columns < least_cells ? columns : rows, columns < least_cells ? "x" : "y",
                                     least_cells),
                         "make the spacing smaller");
    }
    if (constexpr double most = 2e9; columns * rows > most) {
        throw InputError(
            fmt::format("the grid has {} x {} cells, but it can have at most {:.0f}", columns, rows, most));
    }
    const double half = domain.spacing / 2;
    Geometry geometry{{domain.x[0] + half, domain.spacing, int(columns)},
                      {domain.y ? (*domain.y)[0] + half : 0, domain.spacing, int(rows)}};
    geometry.high_edges = {std::max(domain.x[1], geometry.x.at(columns - 0.5)),
                           domain.y ? std::max((*domain.y)[1], geometry.y.at(rows - 0.5)) : half};
    return geometry;
}

Grid grid_of(const Geometry& geometry, const Boundaries& boundaries, Reading& reading) {
    const bool periodic_x = is_periodic_pair(boundaries.west, boundaries.east, "west", "east", reading);
    const bool periodic_y = is_periodic_pair(boundaries.south, boundaries.north, "south", "north", reading);
    return {{geometry.x.count, periodic_x}, {geometry.y.count, periodic_y && geometry.y.count > 1}};
}

void set_sponges(const Boundaries& boundaries, const Geometry& geometry, Setup& setup, Reading& reading) {
    setup.sponge_x = sponge_profile(boundaries.west, boundaries.east, geometry.x);
    setup.sponge_y =
        setup.grid.is_plane() ? sponge_profile(boundaries.south, boundaries.north, geometry.y) : std::vector{0.0};
    if (!setup.grid.is_plane() && boundaries.south.width + boundaries.north.width > 0) {
        reading.warn("model.boundaries", "a 1D run has no south or north side, so a sponge there is left out");
    }
    for (const Boundary& side : {boundaries.west, boundaries.east, boundaries.south, boundaries.north}) {
        if (side.width > 0 && side.width < 5 * geometry.x.step) {
            reading.warn("model.boundaries",
                         fmt::format("a sponge of {:g} m is under 5 cells wide, so it will reflect", side.width));
        }
    }
    for (const auto* profile : {&setup.sponge_x, &setup.sponge_y}) {
        if (std::find(profile->begin(), profile->end(), 0.0) == profile->end()) {
            reading.warn("model.boundaries", "the sponges cover the whole grid, so every wave is damped");
        }
    }
}

void set_bed(const Settings& settings, const Geometry& geometry, Setup& setup, Reading& reading) {
    const Bathymetry& bathymetry = settings.bathymetry;
    const bool as_depth = bathymetry.depth.has_value();
    reading.attempt(as_depth ? "model.bathymetry.depth" : "model.bathymetry.elevation", [&] {
        PlaneField field = as_depth ? *bathymetry.depth : *bathymetry.elevation;
        field.extend = field.extend || bathymetry.extend;
        SampledField sampled = sample(field, geometry.x, geometry.y);
        require_matching_sense(sampled.heading, as_depth);
        setup.bed = std::move(sampled.values);
    });
    for (double& bed : setup.bed) {
        bed = (as_depth ? -bed : bed) - settings.water_level;
    }
}

void set_initial_water(const Initial& initial, const Geometry& geometry, Setup& setup, Reading& reading) {
    if (initial.type == Initial::Type::surface) {
        set_surface(initial, geometry, setup, reading);
    } else if (initial.type == Initial::Type::solitary) {
        if (!setup.grid.is_plane() && std::abs(std::sin(initial.direction)) > 1e-6) {
            reading.error("model.initial.direction", "in a 1D run the direction is 0 or 180 deg");
        }
        reading.attempt("model.initial.at", [&] { set_solitary(initial, geometry, setup); });
    }
}

} // namespace lockstep::waves
