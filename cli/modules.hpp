#pragma once

#include "engine/model/module.hpp"

namespace lockstep {

/// The modules of this build, as the top CMakeLists.txt lists them.
const std::vector<Module>& all_modules();

} // namespace lockstep
