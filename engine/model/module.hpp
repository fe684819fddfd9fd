#pragma once

#include "engine/model/problem.hpp"
#include "engine/scenario/keys.hpp"

namespace lockstep {

/// A module's headline scenario, cut down to be timed, with what its method needs at the least.
struct Benchmark {
    std::string name;
    std::string scenario;                   ///< as YAML
    std::vector<std::string> overrides;     ///< as for `--set`; they must leave an `expect` that checks the answer
    std::vector<std::string> cpu_overrides; ///< further ones, for a size that a CPU can finish

    double words_per_item = 0; ///< numbers that are moved to or from memory, per item and step
    double operations_per_item = 0;
    double launches_per_step = 0;

    // In items times steps per second, or in the module's `work`.
    double gpu_single_target = 0;
    double gpu_double_target = 0;
    double cpu_core_target = 0;

    std::vector<std::string> rank_overrides; ///< after those for the CPU, for a size that can be divided among ranks
};

/// A value of a key under `model` that brings a whole model with it, of which a scenario gives only its changes.
struct Preset {
    std::string section;
    std::string type;
};

/// Of a module that couples two, where its own starter and benchmark show only the first.
struct SecondMethod {
    std::string name;
    std::string starter;
    Benchmark benchmark;
};

/// One kind of physics.
struct Module {
    std::string name;
    std::string help;  ///< one sentence
    std::string item;  ///< what its work is counted in, such as "cell"
    std::string items; ///< the plural
    Precision default_precision = Precision::float32;
    Shape keys;          ///< of `model`
    Outputs outputs;     ///< all that a run may give back, with NAME, K or N where a name varies
    std::string starter; ///< a short scenario that runs in seconds
    Benchmark benchmark;

    /// Reads `model`, quickly. Even after errors it returns a problem, which can then only list its outputs.
    std::function<std::unique_ptr<Problem>(Node& model, Reading& reading)> read;

    std::string work{}; ///< what `Progress::work` counts, such as "firings", where a step does not touch each item
    std::optional<Preset> preset{};
    std::string why_not_single{}; ///< if it refuses single precision
    std::optional<SecondMethod> second_method{};
    std::string divided_by{}; ///< what ranks share out, such as "bunches"; empty if a run needs one rank
};

} // namespace lockstep
