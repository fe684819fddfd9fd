#pragma once

#include "cli/commands.hpp"
#include "engine/run/plan.hpp"
#include "output/run_folder.hpp"

/// What `run`, `resume`, `check` and `verify` share.
namespace lockstep::cli {

Reading open_scenario(const std::filesystem::path& file, const std::vector<std::string>& overrides);

/// Reads and checks a scenario, and prints its warnings.
Plan plan_scenario(Reading& reading, const Request& request);

double disk_needed(const Plan& plan);

/// Throws a RunFailure, with the size needed, if the run would not fit the folder's disk.
void require_disk(const Plan& plan, const Layout& layout);

/// Runs a plan in a folder, and prints how it ended.
int launch(const Plan& plan, const Layout& layout, RunFolder::Mode mode, bool quiet);

} // namespace lockstep::cli
