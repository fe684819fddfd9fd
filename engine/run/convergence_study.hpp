#pragma once

#include "engine/run/levels.hpp"

namespace lockstep {

/// Runs a plan. `which` says for people what is special about it.
using StudyRunner = std::function<Summary(const Plan& plan, const std::string& which)>;

/// Runs each level, and the coarsest with further seeds if the results are random. The finest is checked first.
Convergence study_convergence(const Levels& levels, const StudyRunner& run);

} // namespace lockstep
