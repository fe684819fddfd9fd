#pragma once

#include "physics/relaxation/setup/structure.hpp"

/// What one stage hands to the next, and what a solve is given. What cannot be done throws an InputError.
namespace lockstep::relaxation {

/// The shape from which strains and displacements count.
struct Reference {
    std::vector<Vector> positions;
    std::vector<double> unstressed_lengths; ///< before any is shortened
    std::vector<Stress> prestresses;        ///< of each triangle; empty while they are those of the scenario
};

struct ChamberState {
    double pressure = 0; ///< during a stage, that at its start
    double gas = 0;      ///< absolute pressure times volume if it is sealed, and else 0
};

struct State {
    std::vector<Vector> positions;
    Reference reference;
    std::vector<ChamberState> chambers;
};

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

/// Which solve it is. `part` counts from 0.
struct Solve {
    int stage = 0;
    int part = 0;
};

State input_state(const Structure& structure);

/// Seals or opens the chambers at the start of a stage, renews the reference in form finding, and moves the supports.
void begin(const Structure& structure, const Solve& solve, State& state);

LoadCase load_case_of(const Structure& structure, const Solve& solve, const State& state);

/// How far the dead loads on the state's reference are from those of a case, as a share of the latter.
double change_of_dead_loads(const Structure& structure, const Solve& solve, const State& state, const LoadCase& before);

/// Makes the elements of a case elastic, on this reference. Its loads stay.
void make_elastic(const Structure& structure, const Reference& reference, LoadCase& load_case);

/// The present shape, with the lengths at which cables have their given forces on it.
Reference reference_at(const Structure& structure, const State& state);

/// At each node; infinite where there is none.
std::vector<double> shortest_edges(const Structure& structure, const std::vector<Vector>& shape);

/// What is left of the unstressed length of a group of lines under these factors of the loads.
double share_left(const Structure& structure, int group, const std::vector<double>& lengths,
                  const std::vector<double>& factors);

double sealed_gas(const Structure& structure, std::size_t chamber, const std::vector<Vector>& shape, double pressure);

} // namespace lockstep::relaxation
