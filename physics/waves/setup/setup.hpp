#pragma once

#include "physics/waves/method/gauges.hpp"

#include <vector>

namespace lockstep::waves {

/// The tables behind `Sources`.
struct SourceTables {
    std::vector<Maker> makers;
    std::vector<Mode> modes;
    std::vector<Component> components;
    std::vector<Phasor> across;
    std::vector<double> records;
    std::vector<double> profiles;
    std::vector<double> reach;
};

/// All that a solver starts from, in double precision and with heights from the still water level.
struct Setup {
    Grid grid;
    Constants<double> constants{};
    ClockRules rules;
    bool dispersive = true;
    int sweeps = 1;
    double water_level = 0;
    double first_step = 0; ///< for estimates; the solver finds its own

    std::vector<double> bed;
    std::vector<double> initial_eta; ///< empty for water at rest, as are the next two
    std::vector<double> initial_qx;
    std::vector<double> initial_qy;
    std::vector<double> sponge_x;
    std::vector<double> sponge_y;
    SourceTables sources;
    std::vector<Probe> gauges;

    [[nodiscard]] State<double> initial_state(int cell) const {
        if (initial_eta.empty()) {
            return {maths::max(bed[cell], 0.0), 0, 0};
        }
        return {initial_eta[cell], initial_qx[cell], initial_qy[cell]};
    }

    /// Land is what is dry at the start, as a solver of this precision sees it.
    template <class Real>
    [[nodiscard]] bool is_land(int cell) const {
        return Real(initial_state(cell).eta) - Real(bed[cell]) <= Real(constants.dry_depth);
    }
};

} // namespace lockstep::waves
