#pragma once

#include "engine/model/module.hpp"

namespace lockstep::neurons {

/// Networks of spiking point neurons, with the same spikes on every back end.
Module module();

} // namespace lockstep::neurons
