#include "physics/granular/module.hpp"

#include "physics/granular/outputs.hpp"
#include "physics/granular/problem.hpp"

namespace lockstep::granular {
namespace {

constexpr const char* starter =
#include "starter.inc"
    ;

constexpr const char* tire_starter =
#include "tire_starter.inc"
    ;

constexpr const char* headline =
#include "benchmark.inc"
    ;

constexpr const char* block =
#include "block_benchmark.inc"
    ;

Benchmark benchmark() {
    Benchmark benchmark;
    benchmark.name = "bed_benchmark";
    benchmark.scenario = headline;
    benchmark.cpu_overrides = {
        "parameters.side=0.2 m",
        "expect.2.within=2 %",           // the count of a small draw scatters more
        "measure.on_floor.from=0.32 s"}; // a small bed rings as one, and this is two whole periods
    benchmark.words_per_item = 500.0 / sizeof(float);
    benchmark.operations_per_item = 1400;
    benchmark.gpu_single_target = 2 / (1 / 1e9 + 1 / 2e9); // half its steps fall, and half rest
    return benchmark;
}

/// Its words are those of a block in double precision, whose elements share their constants. The nodes do not shrink in
/// single, so its share of the ceiling is more than that printed.
Benchmark benchmark_of_solids() {
    Benchmark benchmark;
    benchmark.name = "block_benchmark";
    benchmark.scenario = block;
    benchmark.cpu_overrides = {"parameters.across=20"};
    benchmark.words_per_item = 570.0 / sizeof(double);
    benchmark.operations_per_item = 1100;
    benchmark.gpu_single_target = 1.3e9;
    return benchmark;
}

} // namespace

Module module() {
    return {.name = "granular",
            .help = "Granular flow by discrete and finite elements: spheres with friction and cohesion, among walls, "
                    "deformable solids and tires.",
            .item = "grain",
            .items = "grains",
            .keys = model_keys().shape,
            .outputs = possible_outputs(),
            .starter = starter,
            .benchmark = benchmark(),
            .read = read_problem,
            .work = "grain_steps",
            .second_method = SecondMethod{"solids", tire_starter, benchmark_of_solids()}};
}

} // namespace lockstep::granular
