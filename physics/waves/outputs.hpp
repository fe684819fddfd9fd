#pragma once

#include "engine/model/outputs.hpp"
#include "physics/waves/settings.hpp"

namespace lockstep::waves {

/// The maps that gauges and transects sample.
inline constexpr std::array<const char*, 3> sampled_maps{"mean_eta", "significant_height", "wave_height"};

Outputs outputs_of(const Settings& settings);

} // namespace lockstep::waves
