#pragma once

#include "engine/model/module.hpp"
#include "engine/run/measures.hpp"
#include "engine/run/placement.hpp"

namespace lockstep {

/// A scenario that has passed every check, ready to run.
struct Plan {
    std::string title;
    const Module* module = nullptr;
    std::string item; ///< these three are the module's, unless the problem has others
    std::string items;
    std::string work;
    RunSettings settings;
    double checkpoint_every = 0; ///< in seconds of wall-clock time
    std::unique_ptr<Problem> problem;
    Outputs outputs;
    std::vector<Measure> measures;
    std::vector<Verdict> expectations;
    std::set<std::string> wanted_curves; ///< the series and curves that measures and expectations use
    std::vector<std::string> warnings;
    Placement placement;

    std::string scenario;    ///< as YAML, with defaults filled in and inputs named with their hashes
    std::string fingerprint; ///< of all in it that a resumed run must share with its checkpoint
    std::map<std::filesystem::path, std::string>
        inputs;                  ///< the hash of each, also of those that the scenario does not name
    std::vector<Result> numbers; ///< of its parameters, time and model, outside lists
    double seconds_to_read = 0;
};

/// Reads and checks a scenario, or one row of a sweep. Throws one InputError for all that is wrong with it, or a
/// RunFailure if it does not fit the machine. The modules must outlive the plan.
Plan read_plan(Reading& reading, const std::vector<Module>& modules, const Request& request);

/// Throws an InputError if there are several ranks, and a run of this module needs one.
void require_divisible(const Module& module, const Ranks& ranks);

/// The keys of a scenario, with anything for `model`.
Shape scenario_shape(const std::vector<Module>& modules);

/// The values of `cost`.
const std::vector<std::string>& cost_classes();

} // namespace lockstep
