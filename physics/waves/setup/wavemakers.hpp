#pragma once

#include "engine/model/problem.hpp"
#include "physics/waves/setup/basin.hpp"

namespace lockstep::waves {

/// Checks the wavemakers against the bed and the sponges, and fills `setup.sources`. Returns what `check` says of them.
std::vector<Fact> set_wavemakers(const Settings& settings, const Geometry& geometry, const RunSettings& run,
                                 Setup& setup, Reading& reading);

/// The most bytes that the wavemakers' tables can take.
double wavemaker_bytes(const Settings& settings);

} // namespace lockstep::waves
