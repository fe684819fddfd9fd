#include "physics/josephson/module.hpp"

#include "physics/josephson/outputs.hpp"
#include "physics/josephson/problem.hpp"

namespace lockstep::josephson {
namespace {

constexpr const char* starter =
#include "starter.inc"
    ;

constexpr const char* headline =
#include "benchmark.inc"
    ;

Benchmark benchmark() {
    Benchmark benchmark;
    benchmark.name = "direct_ramp";
    benchmark.scenario = headline;
    // The CPU takes the ramp from 7.9 to 8 uA, 8 times as fast. The case's own cdf leaves 0.0045 / 0.0727 alive over
    // that stretch, so here the eighth root of that is left.
    benchmark.cpu_overrides = {
        "model.bias={current: 7.9 uA, ramp: 80 mA/s}", "model.trajectories=4096", "time.end=1.25 us",
        "expect=[{result: probability, value: 0.294, within: 0.035, source: the cdf of the whole case}]"};
    // A quarter of a Philox call, half a Box-Muller pair, a sine and the step are 30 instructions, each as dear as a
    // multiply-add of two operations.
    benchmark.operations_per_item = 60;
    benchmark.gpu_single_target = 580e9;
    benchmark.gpu_double_target = 159e9;
    benchmark.cpu_core_target = 60e6;
    return benchmark;
}

} // namespace

Module module() {
    return {.name = "josephson",
            .help = "Ensembles of noisy Josephson junctions: escape, switching currents, I-V curves and detection.",
            .item = "trajectory",
            .items = "trajectories",
            .default_precision = Precision::float32,
            .keys = model_keys({}).shape,
            .outputs = possible_outputs(),
            .starter = starter,
            .benchmark = benchmark(),
            .read = read_problem,
            .divided_by = "trajectories"};
}

} // namespace lockstep::josephson
