#include "physics/radio/module.hpp"

#include "engine/scenario/text.hpp"
#include "physics/radio/outputs.hpp"
#include "physics/radio/problem.hpp"

#include <fmt/core.h>

namespace lockstep::radio {
namespace {

constexpr const char* starter =
#include "starter.inc"
    ;

constexpr const char* headline =
#include "benchmark.inc"
    ;

constexpr std::string_view headline_sites =
#include "sites.inc"
    ;

/// The benchmark reads no file, so its table becomes keys.
std::string listed_sites() {
    std::string listed = "transmitters:";
    for (const std::string_view line : split(headline_sites.substr(headline_sites.find('\n')), '\n')) {
        if (const auto cells = split(line, ','); cells.size() == 4) {
            listed +=
                fmt::format("\n    {}: {{at: [{} m, {} m], azimuth: {} deg}}", cells[0], cells[1], cells[2], cells[3]);
        }
    }
    return listed;
}

Benchmark benchmark() {
    Benchmark benchmark;
    benchmark.name = "country_network";
    benchmark.scenario = replaced(headline, "transmitter_table: {file: country_sites.csv}", listed_sites());
    // One cell in a hundred, which the same statistics judge.
    benchmark.cpu_overrides = {"model.area={x: [0, 100 km], y: [0, 100 km], resolution: 250 m}",
                               "expect.2.value=4304418", "expect.2.within=0.1 %", "expect.3.value=2235838526",
                               "expect.3.within=0.1 %"};
    benchmark.operations_per_item = 80;
    benchmark.gpu_single_target = 150e9;
    benchmark.cpu_core_target = 75e6;
    return benchmark;
}

} // namespace

Module module() {
    return {.name = "radio",
            .help = "Radio coverage over terrain: signal, best server and SINR, with ITU-R P.1812 and other models, "
                    "links and drive tests.",
            .item = "cell",
            .items = "cells",
            .default_precision = Precision::float32,
            .keys = model_keys().shape,
            .outputs = possible_outputs(),
            .starter = starter,
            .benchmark = benchmark(),
            .read = read_problem,
            .work = "samples",
            .divided_by = "tiles of the map"};
}

} // namespace lockstep::radio
