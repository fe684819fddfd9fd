#pragma once

#include "engine/run/plan.hpp"
#include "output/layout.hpp"

namespace lockstep::cli {

/// What the module says of a run before it starts.
void print_facts(const Plan& plan);

/// Its results, and how its expectations came out.
void print_outcome(const Summary& summary);

void print_files(const Layout& layout);

/// A warning for each expectation that was missed.
std::vector<std::string> misses_of(const Summary& summary);

} // namespace lockstep::cli
