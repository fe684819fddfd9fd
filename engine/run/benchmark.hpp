#pragma once

#include "engine/model/measurement.hpp"
#include "engine/run/plan.hpp"

namespace lockstep {

using Runner = std::function<Summary(const Plan&, Store&)>;

/// Measures the hardware's ceilings, and has `run` time the module's benchmark, with no output.
Measurement measure_benchmark(const Module& module, const Execution& execution, const Runner& run);

} // namespace lockstep
