#pragma once

#include "output/layout.hpp"

namespace lockstep {

/// How far two runs differ in one array or result.
struct Difference {
    std::string name;
    std::string unit;
    double largest = 0;     ///< of the absolute differences
    double magnitude = 0;   ///< the largest absolute value in either run
    std::string mismatch{}; ///< why the two cannot be set side by side, if they cannot
};

/// Every axis, field, series, curve and result of two run folders. A run that is going, or was killed, is read from its
/// pieces.
std::vector<Difference> compare_runs(const Layout& first, const Layout& second);

/// Row by row.
std::vector<Difference> compare_sweeps(const SweepLayout& first, const SweepLayout& second);

} // namespace lockstep
