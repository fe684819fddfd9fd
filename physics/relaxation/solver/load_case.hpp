#pragma once

#include "physics/relaxation/solver/state.hpp"

/// What a solve is given. What cannot be done throws an InputError.
namespace lockstep::relaxation {

/// One increment or pass, by the numbers of the structure.
struct LoadCase {
    std::vector<Line> lines;
    std::vector<double> gradient_values;
    std::vector<Loading> loadings;
    std::vector<Fabric> fabrics;
    std::vector<Vector> dead_loads; ///< empty if there are none
    std::vector<ChamberState> chambers;
    bool is_loaded = false; ///< by any force

    [[nodiscard]] GradientColumns gradients() const { return {gradient_values.data(), std::ssize(loadings)}; }
};

LoadCase load_case_of(const Structure& structure, const Solve& solve, const State& state);

/// How far the dead loads on the state's reference are from those of a case, as a share of the latter.
double change_of_dead_loads(const Structure& structure, const Solve& solve, const State& state, const LoadCase& before);

/// Makes the elements of a case elastic, on this reference. Its loads stay.
void make_elastic(const Structure& structure, const Reference& reference, LoadCase& load_case);

/// What is left of the unstressed length of a group of lines under these factors of the loads.
double share_left(const Structure& structure, int group, const std::vector<double>& lengths,
                  const std::vector<double>& factors);

} // namespace lockstep::relaxation
