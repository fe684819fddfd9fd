#pragma once

#include "engine/model/module.hpp"

namespace lockstep::radio {

/// Radio coverage over terrain.
Module module();

} // namespace lockstep::radio
