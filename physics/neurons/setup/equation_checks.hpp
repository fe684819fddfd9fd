#pragma once

#include "physics/neurons/setup/setup.hpp"

namespace lockstep::neurons {

/// Warns of what the equations of a `custom` neuron would silently lose. They are tried on one typical neuron.
void warn_of_equations(int population, const Setup& setup, Reading& reading);

} // namespace lockstep::neurons
