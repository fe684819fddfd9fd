#include "physics/relaxation/module.hpp"

#include "physics/relaxation/outputs.hpp"
#include "physics/relaxation/problem.hpp"

namespace lockstep::relaxation {
namespace {

constexpr const char* starter =
#include "starter.inc"
    ;

constexpr const char* headline =
#include "benchmark.inc"
    ;

Benchmark benchmark() {
    Benchmark benchmark;
    benchmark.name = "large_disc";
    benchmark.scenario = headline;
    benchmark.cpu_overrides = {"parameters.rings=200"};
    benchmark.words_per_item = 310.0 / sizeof(double);
    benchmark.operations_per_item = 400;
    benchmark.gpu_double_target = 4.8e9;
    benchmark.cpu_core_target = 10e6;
    return benchmark;
}

} // namespace

Module module() {
    return {.name = "relaxation",
            .help = "Cable and membrane structures by dynamic relaxation: form finding, load cases, wrinkling and "
                    "air-filled chambers.",
            .item = "node",
            .items = "nodes",
            .default_precision = Precision::float64,
            .keys = model_keys().shape,
            .outputs = possible_outputs(),
            .starter = starter,
            .benchmark = benchmark(),
            .read = read_problem,
            .why_not_single = "a strain is a small difference of positions"};
}

} // namespace lockstep::relaxation
