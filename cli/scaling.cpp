#include "cli/scaling.hpp"

#include "cli/launch.hpp"
#include "cli/modules.hpp"
#include "cli/sweep.hpp"
#include "cli/terminal.hpp"
#include "engine/compute/collectives.hpp"
#include "engine/run/benchmark.hpp"
#include "engine/run/overrides.hpp"
#include "engine/scenario/text.hpp"
#include "engine/scenario/yaml.hpp"
#include "output/benchmark_file.hpp"
#include "output/comparison.hpp"

#include <fmt/core.h>
#include <random>

namespace lockstep::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* swept_physics = "josephson";
constexpr int rows_per_rank = 8;

/// A folder in the working folder, which all nodes see, for as long as it lives.
class SharedScratch {
public:
    explicit SharedScratch(const Ranks& ranks)
        : is_own_(ranks.is_first()), name_(fmt::format("lockstep-bench-{:08x}", std::random_device()())) {
        broadcast(ranks, name_);
    }

    ~SharedScratch() {
        if (std::error_code ignored; is_own_) {
            fs::remove_all(name_, ignored);
        }
    }

    SharedScratch(const SharedScratch&) = delete;
    SharedScratch& operator=(const SharedScratch&) = delete;

    [[nodiscard]] SweepLayout sweep(const std::string& name) const { return {fs::path(name_) / name}; }

private:
    bool is_own_;
    std::string name_;
};

/// From the check of its rows to its last file.
double seconds_per_row(const SweepLayout& layout, const Execution& execution, const Ranks& ranks) {
    const int rows = rows_per_rank * ranks.count;
    Node document = parse_yaml({"starter", module_named(swept_physics).starter});
    apply_overrides(document, {fmt::format("sweep={{seed: {{from: 1, to: {0}, count: {0}}}}}", rows)});
    Options options;
    options.request = {execution.backend, execution.threads};
    options.ranks = ranks;
    options.jobs = 1;
    options.quiet = true;
    const Stopwatch watch;
    if (run_sweep({std::move(document), {}}, layout, options) != done) {
        throw RunFailure("the sweep of the benchmark did not finish");
    }
    return watch.seconds() / rows;
}

bool are_same(const Layout& first, const Layout& second) {
    return std::ranges::all_of(compare_runs(first, second), [](const Difference& difference) {
        return difference.mismatch.empty() && difference.largest == 0;
    });
}

Scaling measure_sweep(const Execution& execution) {
    const Ranks& ranks = execution.ranks;
    print_line(fmt::format("sweep: the starter of {}, with {} rows a rank", swept_physics, rows_per_rank));
    const SharedScratch scratch(ranks);
    Scaling scaling{"sweep", "rows/s", execution};
    scaling.alone = ranks.is_first() ? 1 / seconds_per_row(scratch.sweep("alone"), execution, {}) : 0;
    wait_for_all(ranks);
    scaling.side_by_side =
        1 / largest_of(ranks, seconds_per_row(scratch.sweep(std::to_string(ranks.own)), execution, {}));
    scaling.together = 1 / seconds_per_row(scratch.sweep("together"), execution, ranks);
    scaling.is_right = true;
    for (int row = 0; row < rows_per_rank && ranks.is_first(); ++row) {
        scaling.is_right &= are_same(scratch.sweep("alone").row(row), scratch.sweep("together").row(row));
    }
    return scaling;
}

std::vector<std::string> row_of(const Scaling& scaling) {
    const auto speed = [](double rate) { return rate < 1000 ? fmt::format("{:.3g}", rate) : count_text(rate); };
    const auto bytes = [](double count) { return count > 0 ? count_text(count) + "B" : ""; };
    return {scaling.name,
            scaling.unit,
            speed(scaling.alone),
            speed(scaling.together),
            fmt::format("{:.0f} %", 100 * scaling.efficiency()),
            fmt::format("{:.0f} %", 100 * scaling.ceiling()),
            bytes(scaling.bytes_alone),
            bytes(scaling.bytes_of_largest_rank),
            scaling.is_right ? "ok" : "WRONG"};
}

std::vector<Scaling> measure_chosen(const Options& options, Execution execution) {
    const auto measure = [&](const Module& module) {
        require_divisible(module, options.ranks);
        print_line(fmt::format("{}: {}", module.name, module.benchmark.name));
        execution.precision = module.why_not_single.empty() ? Precision::float32 : Precision::float64;
        return measure_scaling(module, execution);
    };
    if (!options.physics.empty()) {
        return {lower_case(options.physics) == "sweep" ? measure_sweep(execution)
                                                       : measure(module_named(options.physics))};
    }
    std::vector<Scaling> all;
    for (const Module& module : all_modules()) {
        if (module.name == swept_physics) {
            all.push_back(measure_sweep(execution));
        }
        if (!module.divided_by.empty()) {
            all.push_back(measure(module));
        }
    }
    return all;
}

} // namespace

int bench_scaling(const Options& options) {
    const Request& request = options.request;
    const Execution execution{request.backend.value_or(Backend::cpu), Precision::float32, threads_for(request),
                              options.ranks};
    const std::string many = fmt::format("{} ranks", options.ranks.count);
    print_line(fmt::format("1 rank against {}, each on {}", many,
                           execution.backend == Backend::cpu ? fmt::format("cpu x {}", execution.threads) : "cuda"));
    const std::vector<Scaling> all = measure_chosen(options, execution);
    if (!options.ranks.is_first()) {
        return done;
    }
    Rows rows{{"", "", "1 rank", many, "efficiency", "ceiling", "memory of 1", "of each", "answer"}};
    std::ranges::transform(all, std::back_inserter(rows), row_of);
    print_table(rows);
    print_line("The ceiling is the speed that a rank keeps when all run the whole benchmark side by side.");
    if (!options.json_file.empty()) {
        write_scalings(options.json_file, all);
    }
    return std::ranges::all_of(all, &Scaling::is_right) ? done : missed;
}

} // namespace lockstep::cli
