#pragma once

#include "physics/waves/method/finish.hpp"
#include "physics/waves/solver/stepper.hpp"

#include <array>

namespace lockstep::waves {

/// A solver's arrays on its back end, filled with the state at the start.
template <class Real>
struct Storage {
    static constexpr int sample_capacity = 1 << 18; ///< in values, but at least one row

    Clock* clock;
    Basin<Real> basin;
    std::array<Flow<Real>, stages> flows; ///< the state, and the first two stages
    Marks<Real> marks;
    Real* rise;
    Real* weight;
    Real* load_x;
    Real* load_y;
    Real* wx;
    Real* first_wy;  ///< the solution of the last first stage
    Real* second_wy; ///< and of the last second stage
    Real* guessed_wy;
    Statistics<Real> statistics;
    const Real* sponge_x;
    const Real* sponge_y;
    Sources<Real> sources;
    Gauges<Real> gauges;
    int sample_rows;

    template <class Backend>
    Storage(Backend& backend, const Setup& setup) : clock(backend.template allocate<Clock>(1)) {
        const int cells = setup.grid.cells();
        basin = {setup.grid, rounded(setup.constants), array_of<Real>(backend, setup.bed), clock};
        for (Flow<Real>& flow : flows) {
            allocate_all(backend, cells, flow.eta, flow.qx, flow.qy);
        }
        allocate_all(backend, cells, marks.even, marks.odd, rise, weight, load_x, load_y, wx, first_wy, second_wy,
                     guessed_wy);
        Statistics<Real>& maps = statistics;
        allocate_all(backend, cells, maps.max_eta, maps.max_speed, maps.low_eta, maps.high_eta, maps.mean_eta,
                     maps.sum_squared_deviation, maps.sum_u, maps.sum_v);
        sponge_x = array_of<Real>(backend, setup.sponge_x);
        sponge_y = array_of<Real>(backend, setup.sponge_y);
        sources = sources_on(backend, setup.grid, setup.sources);

        const int gauge_count = int(setup.gauges.size());
        sample_rows = maths::max(1, sample_capacity / sample_width(gauge_count));
        gauges = {
            basin,       flows[0],          array_of<Probe>(backend, setup.gauges),
            gauge_count, setup.water_level, backend.template allocate<double>(sample_rows * sample_width(gauge_count))};
        fill(backend, setup);
    }

    [[nodiscard]] Real* array(Lasting which, std::int64_t steps) const {
        return std::array{flows[0].eta,       flows[0].qx,        flows[0].qy,        marks.after(steps),
                          first_wy,           second_wy,          statistics.max_eta, statistics.max_speed,
                          statistics.low_eta, statistics.high_eta}[int(which)];
    }

    [[nodiscard]] double* array(Sum which) const {
        return std::array{statistics.mean_eta, statistics.sum_squared_deviation, statistics.sum_u,
                          statistics.sum_v}[int(which)];
    }

private:
    template <class Backend, class... T>
    static void allocate_all(Backend& backend, std::size_t count, T*&... arrays) {
        ((arrays = backend.template allocate<T>(count)), ...);
    }

    static Constants<Real> rounded(const Constants<double>& c) {
        return {Real(c.spacing),        Real(c.per_spacing),  Real(c.dry_depth),    Real(c.flood_depth),
                Real(c.alpha),          Real(c.per_alpha),    Real(c.manning_drag), Real(c.quadratic_drag),
                Real(c.breaking_onset), Real(c.breaking_stop)};
    }

    template <class Backend>
    static Sources<Real> sources_on(Backend& backend, const Grid& grid, const SourceTables& tables) {
        return {grid,
                int(tables.makers.size()),
                int(tables.modes.size()),
                int(tables.components.size()),
                array_of<Maker>(backend, tables.makers),
                array_of<Mode>(backend, tables.modes),
                array_of<Component>(backend, tables.components),
                array_of<Phasor>(backend, tables.across),
                array_of<double>(backend, tables.records),
                array_of<Real>(backend, tables.profiles),
                array_of<Real>(backend, tables.reach),
                backend.template allocate<Phasor>(stages * tables.components.size()),
                backend.template allocate<Phasor>(stages * tables.modes.size()),
                backend.template allocate<Real>(stages * tables.makers.size() * grid.y.cells)};
    }

    template <class Backend>
    void fill(const Backend& backend, const Setup& setup) const {
        std::vector<Real> values(setup.bed.size());
        const auto fill_array = [&](Real* array, const auto& value_of) {
            for (int cell = 0; cell < int(values.size()); ++cell) {
                values[cell] = Real(value_of(cell));
            }
            backend.upload(array, std::span<const Real>(values));
        };
        fill_array(flows[0].eta, [&](int cell) { return setup.initial_state(cell).eta; });
        fill_array(flows[0].qx, [&](int cell) { return setup.initial_state(cell).qx; });
        fill_array(flows[0].qy, [&](int cell) { return setup.initial_state(cell).qy; });
        fill_array(statistics.low_eta, [](int) { return maths::infinity; });
        for (Real* maximum : std::array{statistics.max_eta, statistics.max_speed, statistics.high_eta}) {
            fill_array(maximum, [](int) { return -maths::infinity; });
        }
    }
};

} // namespace lockstep::waves
