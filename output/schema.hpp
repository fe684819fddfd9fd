#pragma once

#include "engine/model/module.hpp"

namespace lockstep {

/// A JSON Schema (draft 7, which editors know best) of scenarios. It checks keys, words and the form of values.
/// Units, and what depends on other keys, are left to `check`.
std::string json_schema(const Shape& scenario, const std::vector<Module>& modules);

} // namespace lockstep
