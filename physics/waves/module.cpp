#include "physics/waves/module.hpp"

#include "physics/waves/outputs.hpp"
#include "physics/waves/problem.hpp"
#include "physics/waves/settings.hpp"

namespace lockstep::waves {
namespace {

constexpr const char* starter =
#include "starter.inc"
    ;

constexpr const char* headline =
#include "benchmark.inc"
    ;

/// The first 24 s of the headline scenario, long before its averages start. The reference comes from
/// tests/references/wavemaker_start.py, and holds for any spacing up to 2 m.
Benchmark benchmark() {
    Benchmark benchmark;
    benchmark.name = "barred_beach";
    benchmark.scenario = headline;
    benchmark.overrides = {"time.end=24 s", "measure=null", "model.gauges.near={at: [275 m, 1000 m]}",
                           R"(expect=[{curve: gauges.near.eta, rms_within: 3 %, source: linear theory, points: [
                               [10 s, 78.7 mm], [12 s, 31.5 mm], [14 s, -203.0 mm], [16 s, 39.4 mm],
                               [18 s, 149.8 mm], [20 s, -57.3 mm], [22 s, -32.3 mm], [24 s, 70.0 mm]]}])"};
    benchmark.cpu_overrides = {"parameters.spacing=2 m"};
    // Three stages of 17 words for the explicit terms, 5 for the rows and 11 for the columns, and 13 to finish.
    benchmark.words_per_item = 112;
    benchmark.operations_per_item = 1500;
    benchmark.launches_per_step = 10;
    benchmark.gpu_single_target = 2e9;
    benchmark.gpu_double_target = 1e9;
    benchmark.cpu_core_target = 5e6;
    return benchmark;
}

} // namespace

Module module() {
    Settings with_one_of_each;
    with_one_of_each.gauges = {{"NAME"}};
    with_one_of_each.transects = {{"NAME"}};
    return {.name = "waves",
            .help = "Coastal waves, one by one, with breaking and a moving shoreline.",
            .item = "cell",
            .items = "cells",
            .default_precision = Precision::float32,
            .keys = model_keys().shape,
            .outputs = outputs_of(with_one_of_each),
            .starter = starter,
            .benchmark = benchmark(),
            .read = read_problem};
}

} // namespace lockstep::waves
