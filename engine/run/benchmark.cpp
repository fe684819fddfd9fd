#include "engine/run/benchmark.hpp"

#include "engine/compute/collectives.hpp"
#include "engine/run/overrides.hpp"
#include "engine/run/run.hpp"
#include "engine/scenario/yaml.hpp"

namespace lockstep {
namespace {

Node scenario_for(const Benchmark& benchmark, const Execution& execution) {
    Node document = parse_yaml({benchmark.name, benchmark.scenario});
    apply_overrides(document, benchmark.overrides);
    if (execution.backend == Backend::cpu) {
        apply_overrides(document, benchmark.cpu_overrides);
    }
    apply_overrides(document, {std::string("precision=") + name_of(execution.precision)});
    return document;
}

double target_for(const Module& module, const Benchmark& benchmark, const Execution& execution) {
    const bool single = execution.precision == Precision::float32;
    if (execution.backend == Backend::cuda) {
        return single ? benchmark.gpu_single_target : benchmark.gpu_double_target;
    }
    return single || !module.why_not_single.empty() ? benchmark.cpu_core_target * execution.threads : 0;
}

/// The least seconds for one item and step: by memory, by arithmetic or by launches, whichever is the most.
double floor_for(const Benchmark& benchmark, const Measurement& measured, Precision precision) {
    const Ceilings& ceilings = measured.ceilings;
    return std::max({benchmark.words_per_item * double(bytes_of(precision)) / ceilings.bytes_per_second,
                     benchmark.operations_per_item / ceilings.operations_per_second,
                     benchmark.launches_per_step * ceilings.seconds_per_launch / measured.items});
}

struct Trial {
    Summary summary;
    double bytes = 0;
};

/// `ranks` are those that share the run.
Trial scaling_trial(const Module& module, const Execution& execution, const Ranks& ranks) {
    const std::vector<Module> modules{module};
    Reading reading(scenario_for(module.benchmark, execution), {});
    if (execution.backend == Backend::cpu) {
        apply_overrides(reading.document(), module.benchmark.rank_overrides);
    }
    const Plan plan = read_plan(reading, modules, {execution.backend, execution.threads, false, ranks});
    NoStore nowhere;
    const Summary summary = run(plan, nowhere);
    return {summary, summary.bytes_per_item * plan.problem->estimate().items};
}

bool have_same_results(const Summary& a, const Summary& b) {
    return std::ranges::equal(a.results, b.results, {}, &Result::value, &Result::value);
}

} // namespace

Scaling measure_scaling(const Module& module, const Execution& execution) {
    const Ranks& ranks = execution.ranks;
    const Trial alone = ranks.is_first() ? scaling_trial(module, execution, {}) : Trial();
    wait_for_all(ranks);
    const Summary own = scaling_trial(module, execution, {}).summary;
    const double slowest = 1 / largest_of(ranks, 1 / own.items_per_second);
    const Trial together = scaling_trial(module, execution, ranks);
    return {module.name,
            own.speed_unit(),
            execution,
            alone.summary.items_per_second,
            slowest,
            together.summary.items_per_second,
            alone.bytes,
            largest_of(ranks, together.bytes),
            together.summary.meets_expectations() && have_same_results(alone.summary, together.summary)};
}

Measurement measure_benchmark(const Module& module, const Benchmark& benchmark, const Execution& execution,
                              const Runner& run) {
    const std::vector<Module> modules{module};
    Reading reading(scenario_for(benchmark, execution), {});
    const Plan plan =
        read_plan(reading, modules, {.backend = execution.backend, .threads = execution.threads, .arrays = false});

    Measurement measured;
    measured.benchmark = benchmark.name;
    measured.items_name = plan.items;
    measured.ceilings = execution.backend == Backend::cuda
                            ? measure_gpu_ceilings(execution.precision)
                            : measure_cpu_ceilings(execution.precision, execution.threads);
    NoStore nowhere;
    measured.summary = run(plan, nowhere);
    measured.items = plan.problem->estimate().items;
    measured.target = target_for(module, benchmark, execution);
    measured.share_of_ceiling = floor_for(benchmark, measured, execution.precision) * measured.summary.items_per_second;
    return measured;
}

} // namespace lockstep
