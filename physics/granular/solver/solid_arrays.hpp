#pragma once

#include "physics/granular/setup/setup.hpp"
#include "physics/granular/solver/stepper.hpp"

namespace lockstep::granular {

/// Where the things of a solid start, among those of all.
struct SolidStart {
    int node = 0;
    int element = 0;
    int support = 0;
    int pressure = 0;
    int wheel = 0;
};

/// The solids of a setup, joined and put on a back end.
struct SolidArrays {
    Bodies bodies;
    std::vector<SolidStart> starts; ///< and then the end
    std::size_t springs = 0;

    SolidArrays(const Setup& setup, AnyBackend& backend, Precision precision);

    [[nodiscard]] const SolidStart& end() const { return starts.back(); }
    [[nodiscard]] int first_pressure_signal() const { return 3 * end().support; }
    [[nodiscard]] int first_wheel_signal() const { return first_pressure_signal() + end().pressure; }

    // The loads of the walls come first, and then those of the solids, the supports and the rims.
    [[nodiscard]] int end_of_totals() const { return bodies.first_support_sum + end().support; }
    [[nodiscard]] int end_of_sums() const { return end_of_totals() + end().wheel; }
};

} // namespace lockstep::granular
