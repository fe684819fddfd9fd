#include "physics/neurons/module.hpp"

#include "physics/neurons/keys/keys.hpp"
#include "physics/neurons/outputs.hpp"
#include "physics/neurons/problem.hpp"

namespace lockstep::neurons {
namespace {

constexpr const char* starter =
#include "starter.inc"
    ;

constexpr const char* headline =
#include "benchmark.inc"
    ;

Benchmark benchmark() {
    constexpr double neurons = 77'169;
    constexpr double steps_per_second = 1e4;
    Benchmark benchmark;
    benchmark.name = "microcircuit";
    benchmark.scenario = headline;
    // A twentieth of the neurons, with the same synapses onto each, do the same work a neuron. They share more of their
    // input, which moves most rates by tens of percent, but leaves that of layer 4.
    benchmark.cpu_overrides = {
        "parameters.scale=0.05", "time.end=1.5 s",
        "expect=[{result: populations.l4e.rate, value: 4.414 Hz, within: 10 %, source: the whole circuit in NEST}]"};
    benchmark.rank_overrides = {"parameters.scale=0.25"};
    benchmark.words_per_item = 10.4; // 8 of a neuron's own, and 1.2 synapses of 2
    benchmark.launches_per_step = 1; // all threads must meet, which costs as much
    benchmark.gpu_single_target = neurons * steps_per_second / 0.11;
    return benchmark;
}

} // namespace

Module module() {
    return {.name = "neurons",
            .help = "Networks of spiking point neurons, with the same spikes on the CPU and the GPU.",
            .item = "neuron",
            .items = "neurons",
            .default_precision = Precision::float32,
            .keys = model_keys().shape,
            .outputs = possible_outputs(),
            .starter = starter,
            .benchmark = benchmark(),
            .read = read_problem,
            .divided_by = "target neurons"};
}

} // namespace lockstep::neurons
