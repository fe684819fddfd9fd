#pragma once

#include "engine/model/module.hpp"

namespace lockstep {

/// The modules of this build, as the top CMakeLists.txt lists them.
const std::vector<Module>& all_modules();

/// The text of view.py for a module's runs.
std::string view_script(const Module& module);

} // namespace lockstep
