#pragma once

#include "cli/commands.hpp"
#include "engine/run/plan.hpp"
#include "output/run_folder.hpp"

/// From a scenario's file to a run in its folder.
namespace lockstep::cli {

std::vector<std::string> module_names();

/// Throws an InputError if there is none.
const Module& module_named(const std::string& physics);

/// An empty name stands for any.
const SecondMethod& second_method_of(const Module& module, const std::string& name);

/// Reads a scenario, and applies each `--set`.
Node open_document(const std::filesystem::path& file, const std::vector<std::string>& overrides);

/// The same for that of a run.
Node open_stored_document(const std::filesystem::path& file, const std::vector<std::string>& overrides);

/// Reads and checks a scenario, and prints its warnings.
Plan plan_scenario(Reading& reading, const Request& request);

double disk_needed(const Plan& plan);

/// Throws a RunFailure, with the size needed, if the run would not fit the folder's disk.
void require_disk(double needed, const Layout& layout);

/// Throws an InputError for a `--set` that a run which goes on may not have.
void require_only_later_changes(const std::vector<std::string>& overrides);

/// Whether a run that has begun fails on a full GPU, and does not move to the CPU.
bool waits_for_gpu(const Options& options, Backend earlier);

/// The back end that a run used gives the bytes of an unbroken run, so it is kept where it can be.
Request request_to_resume(const Options& options, Backend earlier);

inline constexpr const char* other_backend_warning =
    "the run began on another back end, so it will differ from an unbroken one by rounding";

/// For one run on all ranks. Throws an InputError if a shard was asked for, which only a sweep has.
Request for_single_run(Request request, const Options& options);

RunFolder::Description description_of(const Plan& plan);

/// Runs a plan in a folder, and prints how it ended. Only the first rank touches the folder.
int launch(const Plan& plan, const Layout& layout, RunFolder::Mode mode, const Options& options);

} // namespace lockstep::cli
