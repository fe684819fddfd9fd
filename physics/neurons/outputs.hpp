#pragma once

#include "engine/model/outputs.hpp"
#include "physics/neurons/settings.hpp"

namespace lockstep::neurons {

/// The series are the rate of each population, then each probe's variables, then the weight of each plastic projection.
Outputs outputs_of(const Settings& settings);

/// With NAME and VARIABLE where a name varies.
Outputs possible_outputs();

} // namespace lockstep::neurons
