#pragma once

#include "physics/waves/settings.hpp"
#include "physics/waves/setup/setup.hpp"

/// From the settings to the grid, the bed, the sponges and the water at the start.
namespace lockstep::waves {

/// The places of the cell centres.
struct Geometry {
    Spacing x;
    Spacing y;
    Pair high_edges{}; ///< as the scenario gave them or as they moved to fit, whichever is further

    [[nodiscard]] Probe probe_at(const Pair& point) const;

    /// Throws an InputError for a point beyond the edges.
    void require_inside(const Pair& point) const;
};

/// The numbers of cells along x and y, which may be too large for any integer.
Pair cell_counts(const Domain& domain);

Geometry geometry_of(const Domain& domain);
Grid grid_of(const Geometry& geometry, const Boundaries& boundaries, Reading& reading);

void set_sponges(const Boundaries& boundaries, const Geometry& geometry, Setup& setup, Reading& reading);
void set_bed(const Settings& settings, const Geometry& geometry, Setup& setup, Reading& reading);
void set_initial_water(const Initial& initial, const Geometry& geometry, Setup& setup, Reading& reading);

} // namespace lockstep::waves
