#pragma once

#include "engine/model/outputs.hpp"
#include "physics/relaxation/settings.hpp"

namespace lockstep::relaxation {

Outputs outputs_of(const Settings& settings);
Outputs possible_outputs();

/// By their names without the stage.
std::vector<Variable> results_of_stage(const Settings& settings, bool finds_form);

/// Which extreme of a result the envelope has.
enum class Extreme : std::uint8_t { none, least, most };
Extreme extreme_of(const std::string& result);

/// Whether a word is the first of some result's name, so that it cannot be that of a stage.
bool starts_result_names(const std::string& word);

} // namespace lockstep::relaxation
