#pragma once

#include "engine/run/measures.hpp"

namespace lockstep {

Shape expectations_shape();

/// Reads `expect`. An expectation is a verdict that has not been judged yet.
std::vector<Verdict> read_expectations(Node& node, Catalogue& catalogue, Reading& reading);

Verdict judged(Verdict expectation, const Findings& findings);

} // namespace lockstep
