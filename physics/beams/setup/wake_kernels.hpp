#pragma once

#include "physics/beams/setup/setup.hpp"

/// The wake within a bunch. Its value at a lag of l nodes is the mean of W under a triangle of half-width D at l D,
/// since a wall's wake changes far faster than any grid. A kernel has the lags from 1 - nodes to nodes - 1.
namespace lockstep::beams {

struct Grid {
    int nodes = 1;
    double spacing = 0;
};

/// A wake over the time, or an impedance over the frequency, with its abscissae not falling.
struct WakeTable {
    std::vector<double> abscissae;
    std::array<std::vector<double>, component::count> real; ///< empty for a component that it lacks
    std::array<std::vector<double>, component::count> imaginary;
};

/// Throws an InputError that names the file and the line.
WakeTable read_wake_table(const WakeSettings& wake);

void add_pole(const WakePole& pole, Grid grid, std::vector<double>& kernel);
void add_wake_table(const WakeTable& table, int part, Grid grid, std::vector<double>& kernel);
void add_impedance_table(const WakeTable& table, int part, Grid grid, std::vector<double>& kernel);

WakePole resonator_pole(double frequency, double shunt_impedance, double quality_factor, int part);
std::vector<WakePole> wall_poles(const WakeSettings& wall, int part);

} // namespace lockstep::beams
