#pragma once

#include "engine/compute/interpolation.hpp"
#include "physics/waves/method/stage.hpp"

namespace lockstep::waves {

/// A point among the cell centres.
struct Probe {
    Bracket x;
    Bracket y;

    /// The bilinear mean of `value(cell)`.
    template <class Value>
    [[nodiscard]] LOCKSTEP_HOST_DEVICE double sample(const Grid& grid, const Value& value) const {
        return bilinear(x, y, [&](int column, int row) { return double(value(grid.index(column, row))); });
    }
};

/// A row of samples is the time, the volume, and then eta, u and v of each gauge.
constexpr int sample_width(int gauges) {
    return 2 + 3 * gauges;
}

/// Fills the rows of the series, which wait on the back end until the batch is over.
template <class Real>
struct Gauges {
    Basin<Real> basin;
    Flow<Real> flow;
    const Probe* probes;
    int count;
    double water_level;
    double* rows;

    /// `gauge` runs to `count` itself, which stands for the time and the volume.
    LOCKSTEP_HOST_DEVICE void operator()(int gauge) const {
        const Clock& clock = *basin.clock;
        if (!clock.sample_due) {
            return;
        }
        double* row = rows + (clock.samples - 1) * sample_width(count);
        if (gauge == count) {
            row[0] = clock.now.time;
            row[1] = clock.volume;
            return;
        }
        const auto cell = [&](int index) {
            return cell_of(flow.at(index), basin.bed[index], basin.constants.dry_depth);
        };
        double* values = row + sample_width(gauge);
        values[0] = water_level + probes[gauge].sample(basin.grid, [&](int index) { return flow.eta[index]; });
        values[1] = probes[gauge].sample(basin.grid, [&](int index) { return cell(index).u; });
        values[2] = probes[gauge].sample(basin.grid, [&](int index) { return cell(index).v; });
    }
};

} // namespace lockstep::waves
