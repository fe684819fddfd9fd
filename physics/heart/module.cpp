#include "physics/heart/module.hpp"

#include "physics/heart/outputs.hpp"
#include "physics/heart/problem.hpp"

namespace lockstep::heart {
namespace {

constexpr const char* starter =
#include "starter.inc"
    ;

constexpr const char* headline =
#include "benchmark.inc"
    ;

Benchmark benchmark() {
    constexpr double proposals = 11; // for each firing
    Benchmark benchmark;
    benchmark.name = "benchmark";
    benchmark.scenario = headline;
    benchmark.cpu_overrides = {"model.geometry.spacing=1 mm", "expect.0.value=176464", "expect.0.within=1 %"};
    benchmark.words_per_item = 16; // each voxel's state, once in and once out
    benchmark.operations_per_item = 1500 * proposals;
    benchmark.gpu_single_target = 100e6;
    benchmark.gpu_double_target = 100e6;
    benchmark.cpu_core_target = 0.05e6;
    return benchmark;
}

} // namespace

Module module() {
    return {.name = "heart",
            .help = "Electrical excitation of the heart, as a cellular automaton in continuous time: fibres, "
                    "restitution, the conduction system, re-entry and the ECG.",
            .item = "voxel",
            .items = "voxels",
            .default_precision = Precision::float64,
            .keys = model_keys().shape,
            .outputs = possible_outputs(),
            .starter = starter,
            .benchmark = benchmark(),
            .read = read_problem,
            .work = "firings",
            .preset = Preset{"geometry", "four_chamber"}};
}

} // namespace lockstep::heart
