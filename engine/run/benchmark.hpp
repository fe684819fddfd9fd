#pragma once

#include "engine/model/measurement.hpp"
#include "engine/run/plan.hpp"

namespace lockstep {

using Runner = std::function<Summary(const Plan&, Store&)>;

/// Measures the hardware's ceilings, and has `run` time a benchmark of the module, with no output.
Measurement measure_benchmark(const Module& module, const Benchmark& benchmark, const Execution& execution,
                              const Runner& run);

/// Times the module's benchmark on the first rank, then on each rank at once, and then divided among them.
/// All ranks call it, and the first gets the figures.
Scaling measure_scaling(const Module& module, const Execution& execution);

} // namespace lockstep
