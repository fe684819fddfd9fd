#pragma once

#include "physics/josephson/setup/checks.hpp"
#include "physics/josephson/setup/setup.hpp"

namespace lockstep::josephson {

/// Checks the point number `index`, gives it its step and its end, and adds its ensembles to the setup.
void add_ensembles(Setup& setup, std::size_t index, Waveforms& waveforms, Complaints& complaints);

} // namespace lockstep::josephson
