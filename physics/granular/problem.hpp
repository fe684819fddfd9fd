#pragma once

#include "engine/model/problem.hpp"
#include "engine/scenario/reading.hpp"

namespace lockstep::granular {

std::unique_ptr<Problem> read_problem(Node& model, Reading& reading);

} // namespace lockstep::granular
