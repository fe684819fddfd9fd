#pragma once

#include "engine/model/problem.hpp"
#include "engine/scenario/document.hpp"

namespace lockstep::radio {

std::unique_ptr<Problem> read_problem(Node& model, Reading& reading);

} // namespace lockstep::radio
