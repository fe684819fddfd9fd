#pragma once

#include "engine/model/outputs.hpp"
#include "physics/beams/settings.hpp"

namespace lockstep::beams {

/// In the order of `series_of`.
std::vector<Variable> series_in(const Settings& settings);

/// The name of a series' mean over the window.
std::string result_name(const std::string& series);

Outputs outputs_of(const Settings& settings);

} // namespace lockstep::beams
