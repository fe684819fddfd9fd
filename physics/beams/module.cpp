#include "physics/beams/module.hpp"

#include "physics/beams/outputs.hpp"
#include "physics/beams/problem.hpp"

namespace lockstep::beams {
namespace {

constexpr const char* starter =
#include "starter.inc"
    ;

constexpr const char* headline =
#include "benchmark.inc"
    ;

Benchmark benchmark() {
    Benchmark benchmark;
    benchmark.name = "gap_484";
    benchmark.scenario = headline;
    benchmark.overrides = {"sweep=null"};
    // The CPU takes one bunch of the same charge, for long enough to lengthen it.
    benchmark.cpu_overrides = {
        "model.beam.fill={type: single}",
        "model.beam.current== 0.4 / 363",
        "model.beam.offset=null",
        "model.analysis.from=1000 steps",
        "time.steps=3000",
        "expect=[{result: bunch_length, value: 8.851 ps, within: 2 %, source: Haissinski equation}]"};
    // Ranks take a train of such bunches, each with fewer particles.
    benchmark.rank_overrides = {"model.beam.fill={type: trains, count: 1, bunches: 64, gap: 420}",
                                "model.beam.current== 64 * 0.4 / 363", "model.wakes.hom=null",
                                "parameters.particles=5000"};
    benchmark.words_per_item = 12;
    benchmark.operations_per_item = 200;
    benchmark.launches_per_step = 2;
    benchmark.gpu_single_target = 31e9;
    benchmark.cpu_core_target = 25e6;
    return benchmark;
}

} // namespace

Module module() {
    Settings any;
    any.rf.emplace_back().name = "NAME";
    return {.name = "beams",
            .help = "Bunches of particles in a storage ring: wakes, beam loading, feedback and instabilities. A step "
                    "is a turn.",
            .item = "particle",
            .items = "particles",
            .default_precision = Precision::float64,
            .keys = model_keys().shape,
            .outputs = outputs_of(any),
            .starter = starter,
            .benchmark = benchmark(),
            .read = read_problem,
            .divided_by = "bunches"};
}

} // namespace lockstep::beams
