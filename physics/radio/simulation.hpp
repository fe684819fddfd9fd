#pragma once

#include "physics/radio/setup/setup.hpp"

namespace lockstep::radio {

/// The most tiles of a batch, whose signals wait on the back end.
inline constexpr int most_tiles = 8192;

std::unique_ptr<Simulation> start_simulation(const Setup& setup, const Execution& execution);

} // namespace lockstep::radio
