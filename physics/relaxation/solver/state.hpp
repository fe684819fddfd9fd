#pragma once

#include "physics/relaxation/setup/structure.hpp"

/// What one stage hands to the next. What cannot be done throws an InputError.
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

/// Which solve it is. `part` counts from 0.
struct Solve {
    int stage = 0;
    int part = 0;
};

/// Of the way from the loads before its stage to those of it. Form finding has its whole loads in each pass.
double share_of(const Structure& structure, const Solve& solve);

/// Of each load.
std::vector<double> factors_of(const Structure& structure, const Solve& solve);

State input_state(const Structure& structure);

/// Seals or opens the chambers at the start of a stage, renews the reference in form finding, and moves the supports.
void begin(const Structure& structure, const Solve& solve, State& state);

/// The present shape, with the lengths at which cables have their given forces on it.
Reference reference_at(const Structure& structure, const State& state);

/// At each node; infinite where there is none.
std::vector<double> shortest_edges(const Structure& structure, const std::vector<Vector>& shape);

double sealed_gas(const Structure& structure, std::size_t chamber, const std::vector<Vector>& shape, double pressure);

} // namespace lockstep::relaxation
