#pragma once

#include "engine/model/outputs.hpp"
#include "physics/heart/settings.hpp"

namespace lockstep::heart {

/// A series of the ECG, as a sum over the electrodes.
struct Lead {
    std::string name;
    std::vector<std::pair<int, double>> weights;
};

/// With RA, LA and LL: the six limb leads, and each other electrode against the mean of the three.
std::vector<Lead> leads_of(const std::vector<Named<Triple>>& electrodes);

/// The first group of series is that of the clock. Then each probe has its own.
Outputs outputs_of(const Settings& settings);
Outputs possible_outputs();

} // namespace lockstep::heart
