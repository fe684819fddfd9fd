#include "cli/launch.hpp"
#include "cli/modules.hpp"
#include "cli/scaling.hpp"
#include "cli/terminal.hpp"
#include "engine/compute/machine.hpp"
#include "engine/run/benchmark.hpp"
#include "engine/scenario/text.hpp"
#include "output/benchmark_file.hpp"

#include <fmt/core.h>

namespace lockstep::cli {
namespace {

std::vector<const Module*> modules_named(const std::string& physics) {
    if (!physics.empty()) {
        return {&module_named(physics)};
    }
    std::vector<const Module*> all;
    for (const Module& module : all_modules()) {
        all.push_back(&module);
    }
    return all;
}

std::vector<Execution> executions_for(const Request& request) {
    std::vector<Execution> executions;
    const int cores = threads_for(request);
    if (request.backend != Backend::cpu) {
        if (const GpuSearch search = find_gpu(); search.gpu || request.backend) {
            executions = {{Backend::cuda, Precision::float32, cores}, {Backend::cuda, Precision::float64, cores}};
        } else {
            print_line("Only the CPU is measured, because " + search.why_none + ".");
        }
    }
    if (request.backend != Backend::cuda) {
        executions.insert(executions.end(),
                          {{Backend::cpu, Precision::float32, cores}, {Backend::cpu, Precision::float64, cores}});
        if (cores > 1) {
            executions.push_back({Backend::cpu, Precision::float32, 1});
        }
    }
    return executions;
}

/// A module that refuses single precision is timed once in double on each number of threads.
std::vector<Execution> suited_to(const Module& module, std::vector<Execution> executions) {
    if (!module.why_not_single.empty()) {
        for (Execution& execution : executions) {
            execution.precision = Precision::float64;
        }
        const auto is_same = [](const Execution& a, const Execution& b) {
            return a.backend == b.backend && a.threads == b.threads;
        };
        executions.erase(std::unique(executions.begin(), executions.end(), is_same), executions.end());
    }
    return executions;
}

std::string label_of(const Execution& execution) {
    const std::string threads = execution.backend == Backend::cpu ? fmt::format(" x {}", execution.threads) : "";
    return fmt::format("{}{}, {}", name_of(execution.backend), threads, name_of(execution.precision));
}

std::vector<std::string> row_of(const Measurement& measured) {
    const Summary& summary = measured.summary;
    return {label_of(summary.execution),
            count_text(measured.items),
            count_text(summary.items_per_second),
            measured.target > 0 ? count_text(measured.target) : "",
            fmt::format("{:.0f} %", 100 * measured.share_of_ceiling),
            count_text(measured.ceilings.bytes_per_second) + "B/s",
            count_text(measured.ceilings.operations_per_second) + "FLOP/s",
            fmt::format("{:.0f} B", summary.bytes_per_item),
            duration_text(summary.timing.setup),
            measured.is_right() ? "ok" : "WRONG"};
}

void print_speed_ups(const std::vector<Measurement>& measurements) {
    for (const Measurement& gpu : measurements) {
        for (const Measurement& cpu : measurements) {
            const Execution& on_gpu = gpu.summary.execution;
            const Execution& on_cpu = cpu.summary.execution;
            if (on_gpu.backend == Backend::cuda && on_cpu.backend == Backend::cpu &&
                on_gpu.precision == on_cpu.precision) {
                print_line(fmt::format("  GPU over {}: {:.0f} times", label_of(on_cpu),
                                       gpu.summary.items_per_second / cpu.summary.items_per_second));
            }
        }
    }
}

std::vector<Measurement> measure_and_print(const Module& module, const Benchmark& benchmark,
                                           const std::vector<Execution>& executions) {
    print_line(fmt::format("{}: {}", module.name, benchmark.name));
    std::vector<Measurement> measurements;
    Rows rows(1);
    for (const Execution& execution : suited_to(module, executions)) {
        const auto timed_run = [](const Plan& plan, Store& store) { return run_watched(plan, store, false); };
        measurements.push_back(measure_benchmark(module, benchmark, execution, timed_run));
        rows.push_back(row_of(measurements.back()));
    }
    const Measurement& first = measurements[0];
    rows[0] = {"",     first.items_name, first.summary.speed_unit(),  "target", "of ceiling",
               "copy", "multiply-add",   "per " + first.summary.item, "set-up", "answer"};
    print_table(rows);
    print_speed_ups(measurements);
    return measurements;
}

} // namespace

int bench_command(const Options& options) {
    if (options.ranks.are_many() || lower_case(options.physics) == "sweep") {
        return bench_scaling(options);
    }
    const auto modules = modules_named(options.physics);
    const auto executions = executions_for(options.request);
    std::vector<Measurement> all;
    for (const Module* module : modules) {
        const auto measure = [&](const Benchmark& benchmark) {
            const std::vector<Measurement> measurements = measure_and_print(*module, benchmark, executions);
            all.insert(all.end(), measurements.begin(), measurements.end());
        };
        if (options.method.empty()) {
            measure(module->benchmark);
        }
        if (!options.method.empty() || module->second_method) {
            measure(second_method_of(*module, options.method).benchmark);
        }
    }
    if (!options.json_file.empty()) {
        write_benchmarks(options.json_file, all);
    }
    return std::all_of(all.begin(), all.end(), [](const Measurement& measured) { return measured.is_right(); })
               ? done
               : missed;
}

} // namespace lockstep::cli
