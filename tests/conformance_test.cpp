// What every module must do. Each test runs over the whole list, on the module's starter.
#include "engine/compute/failure.hpp"
#include "engine/run/benchmark.hpp"
#include "engine/run/levels.hpp"
#include "engine/run/workers.hpp"
#include "engine/scenario/yaml.hpp"
#include "output/comparison.hpp"
#include "output/run_folder.hpp"
#include "tests/support/full_gpu.hpp"
#include "tests/support/support.hpp"

namespace lockstep::test {
namespace {

using Mode = RunFolder::Mode;

struct Interruption : std::exception {};

void run_into(const Layout& layout, const Plan& plan, Mode mode = Mode::create, const Watcher& watcher = {}) {
    RunFolder folder(layout, mode, {plan.scenario, plan.outputs, plan.problem->timekeeping().unit});
    run(plan, folder, watcher);
}

void check_agreement(const Layout& first, const Layout& second, double within = 0) {
    const auto differences = compare_runs(first, second);
    CHECK(!differences.empty());
    for (const Difference& difference : differences) {
        INFO(difference.name << " " << difference.mismatch);
        CHECK(difference.mismatch.empty());
        CHECK(difference.largest <= within * std::max(1.0, difference.magnitude));
    }
}

void check_repeats(const Module& module, const std::vector<Request>& requests) {
    const Scratch scratch;
    for (std::size_t index = 0; index < requests.size(); ++index) {
        run_into({scratch / std::to_string(index)}, plan_of(module.starter, {}, requests[index]));
        check_agreement({scratch / "0"}, {scratch / std::to_string(index)});
    }
}

/// Breaks a run off between two checkpoints, once it is a third done.
void interrupt(const Layout& layout, const Module& module, const Overrides& overrides, const Request& request) {
    Plan plan = plan_of(module.starter, overrides, request);
    plan.checkpoint_every = 0;
    const Watcher breaking_off{[](const Progress& progress, const Summary&) {
                                   if (progress.share > 1.0 / 3) {
                                       throw Interruption();
                                   }
                               },
                               {}};
    REQUIRE_THROWS_AS(run_into(layout, plan, Mode::create, breaking_off), Interruption);
    REQUIRE(std::filesystem::exists(layout.checkpoint()));
}

void check_resume(const Module& module, const Overrides& overrides, const Request& before, const Request& after,
                  double within) {
    const Scratch scratch;
    run_into({scratch / "whole"}, plan_of(module.starter, overrides, after));
    interrupt({scratch / "broken"}, module, overrides, before);
    run_into({scratch / "broken"}, plan_of(module.starter, overrides, after), Mode::resume);
    check_agreement({scratch / "whole"}, {scratch / "broken"}, within);
}

void check_side_by_side(const Module& module, const Request& request) {
    constexpr int runs = 4;
    const Scratch scratch;
    const auto run_seed = [&](std::size_t seed, const std::string& name) {
        run_into({scratch / name}, plan_of(module.starter, {"seed=" + std::to_string(seed)}, request));
        return name;
    };
    std::size_t seeds = 0;
    work_side_by_side({[&](std::size_t seed, int) { return run_seed(seed, std::to_string(seed)); },
                       [&] { return ++seeds <= runs ? std::optional(seeds) : std::nullopt; },
                       [](std::size_t, const std::string&) {}},
                      runs, Workers::threads);
    check_agreement({scratch / run_seed(runs, "alone")}, {scratch / std::to_string(runs)});
}

std::string run_failure_of(const std::function<void()>& work) {
    try {
        work();
    } catch (const RunFailure& failure) {
        return failure.what();
    }
    return "";
}

void check_resume_on_full_gpu(const Module& module) {
    const Scratch scratch;
    const Request on_gpu{Backend::cuda};
    run_into({scratch / "whole"}, plan_of(module.starter, {}, on_gpu));
    interrupt({scratch / "broken"}, module, {}, on_gpu);
    const Plan plan = plan_of(module.starter, {}, on_gpu);
    if constexpr (built_with_cuda) {
        const auto all_memory = fill_gpu();
        CHECK_HOLDS(run_failure_of([&] { run_into({scratch / "broken"}, plan, Mode::resume); }), "out of memory");
        CHECK(plan_of(module.starter, {}, {.backend{}, .prefers_gpu = true}).placement.execution.backend ==
              Backend::cpu);
        CHECK_HOLDS(run_failure_of([&] { plan_of(module.starter, {}, {.backend{}, .waits_for_gpu = true}); }),
                    "began on a GPU");
    }
    run_into({scratch / "broken"}, plan, Mode::resume);
    check_agreement({scratch / "whole"}, {scratch / "broken"});
}

void check_help(const Shape& shape) {
    for (const Shape& part : shape.parts) {
        INFO(part.name);
        CHECK((part.name.empty() || !part.help.empty()));
        check_help(part);
    }
}

template <class Declaration>
std::set<std::string> names_of(const std::vector<Declaration>& declarations) {
    std::set<std::string> names;
    for (const auto& declaration : declarations) {
        names.insert(declaration.name);
    }
    return names;
}

/// A map has no steps, so it is made small. A structure is stopped long before it is at rest.
std::string cut_short(const Module& module, int steps) {
    if (module.name == "relaxation") {
        return "model.solver.tolerance=1";
    }
    return module.name == "radio" ? "model.area={x: [0, 10 km], y: [0, 10 km], resolution: 2 km}"
                                  : "time.steps=" + std::to_string(steps);
}

/// A second method counts as a module of its own.
const Module& each_module() {
    static const std::vector<Module> modules = [] {
        std::vector<Module> all = tested_modules();
        for (Module module : tested_modules()) {
            if (module.second_method) {
                module.starter = module.second_method->starter;
                module.benchmark = module.second_method->benchmark;
                all.push_back(module);
            }
        }
        return all;
    }();
    return modules[GENERATE(range(std::size_t(0), modules.size()))];
}

} // namespace

TEST_CASE("A module gives the same bytes twice, and on 1, 2 and 3 threads") {
    check_repeats(each_module(), {{Backend::cpu, 1}, {Backend::cpu, 1}, {Backend::cpu, 2}, {Backend::cpu, 3}});
}

TEST_CASE("A module gives the same bytes after a stop and a resume") {
    check_resume(each_module(), {}, {Backend::cpu, 1}, {Backend::cpu, 2}, 0);
}

TEST_CASE("A module's files are the same when they go by way of a scribe's orders, and its checkpoint serves") {
    const Module& module = each_module();
    const Scratch scratch;
    const Plan plan = plan_of(module.starter, {cut_short(module, 20)});
    run_into({scratch / "here"}, plan);
    int orders = 0;
    const Scribe scribe([&](const std::string& order) { return ++orders, Scribe::serve(order); });
    {
        RunFolder folder({scratch / "there"}, Mode::create,
                         {plan.scenario, plan.outputs, plan.problem->timekeeping().unit, "", 0, scribe});
        run(plan, folder);
    }
    CHECK(orders >= 2);
    check_agreement({scratch / "here"}, {scratch / "there"});
    run_into({scratch / "there"}, plan_of(module.starter, {cut_short(module, 20)}), Mode::resume);
    check_agreement({scratch / "here"}, {scratch / "there"});
}

TEST_CASE("A module's effort takes its benchmark from a core to a GPU, but not a moment of its starter") {
    const Module& module = each_module();
    const auto gains = [](const Plan& plan) { return gains_from_gpu(plan.problem->effort(plan.settings), 1); };
    CHECK_FALSE(gains(plan_of(module.starter, {module.name == "relaxation" ? "seed=1" : cut_short(module, 10)})));
    Overrides of_benchmark = module.benchmark.overrides;
    std::ranges::copy(module.benchmark.cpu_overrides, std::back_inserter(of_benchmark));
    CHECK(gains(plan_of(module.benchmark.scenario, of_benchmark)));
}

TEST_CASE("A module's starter runs with no warning, and gives back what the module declared") {
    const Module& module = each_module();
    Plan plan = plan_of(module.starter);
    for (const FieldOutput& field : plan.outputs.fields) {
        const Outcome asked =
            outcome_of(module.starter, {cut_short(module, 1), "output.fields.names=[" + field.name + "]"});
        CHECK(names_of(asked.frames.back().fields).contains(field.name));
    }
    const Outcome outcome = outcome_of(plan);
    CHECK(outcome.summary.warnings.empty());

    auto results = names_of(plan.outputs.results);
    for (const Measure& measure : plan.measures) {
        results.insert(measure.result.name);
    }
    CHECK(names_of(outcome.summary.results) == results);

    CHECK(outcome.tables.size() == plan.outputs.tables.size());
    for (const TableOutput& table : plan.outputs.tables) {
        CHECK(outcome.tables.at(table.name).size() == table.columns.size());
    }

    auto curves = names_of(plan.outputs.curves);
    for (const SeriesGroup& group : plan.outputs.series) {
        curves.merge(names_of(group.series));
    }
    CHECK(outcome.findings.curves.size() == curves.size());
    for (const std::string& name : curves) {
        CHECK(!outcome.curve(name).values.empty());
    }
}

TEST_CASE("A module's filled-in scenario is read back unchanged, and each of its keys has help") {
    const Module& module = each_module();
    const Plan plan = plan_of(module.starter);
    CHECK(plan_of(plan.scenario).fingerprint == plan.fingerprint);
    CHECK(plan_of(module.starter, {"seed=2"}).fingerprint != plan.fingerprint);
    check_help(module.keys);
    check_help(scenario_shape(tested_modules()));
}

TEST_CASE("Each level of converge makes a module's starter finer") {
    const Module& module = each_module();
    const Levels levels({parse_yaml({"starter", module.starter}), "."}, tested_modules(), {Backend::cpu, 2});
    const Plan coarse = levels.plan(0);
    const Plan fine = levels.plan(1);
    const Estimate before = coarse.problem->estimate();
    const Estimate after = fine.problem->estimate();
    CHECK(before.items == plan_of(module.starter).problem->estimate().items);
    if (levels.refinement().halves_step) {
        CHECK(std::abs(after.step / before.step - 0.5) < 0.06);
    } else {
        CHECK(!levels.refined_numbers().empty());
        CHECK(fine.fingerprint != coarse.fingerprint);
    }
}

TEST_CASE("A module's benchmark judges its answer, so that a run cut short counts as wrong") {
    Module module = each_module();
    module.benchmark.cpu_overrides.push_back(cut_short(module, 2));
    const auto plain_run = [](const Plan& plan, Store& store) { return run(plan, store); };
    const Measurement measured =
        measure_benchmark(module, module.benchmark, {Backend::cpu, module.default_precision, 2}, plain_run);
    CHECK(!measured.summary.verdicts.empty());
    CHECK_FALSE(measured.is_right());
    CHECK(measured.summary.bytes_per_item > 0);
}

TEST_CASE("On the GPU a module gives the same bytes twice, and after a stop and a resume", "[gpu]") {
    if (has_gpu()) {
        const Module& module = each_module();
        check_repeats(module, {{Backend::cuda}, {Backend::cuda}});
        check_resume(module, {}, {Backend::cuda}, {Backend::cuda}, 0);
    }
}

TEST_CASE("On the GPU a module gives the same bytes beside other runs", "[gpu]") {
    if (has_gpu()) {
        check_side_by_side(each_module(), {Backend::cuda, 1});
    }
}

TEST_CASE("In double precision the back ends agree, and each resumes the other's checkpoint", "[gpu]") {
    if (has_gpu()) {
        const Module& module = each_module();
        check_resume(module, {"precision=double"}, {Backend::cpu, 1}, {Backend::cuda}, 1e-10);
        check_resume(module, {"precision=double"}, {Backend::cuda}, {Backend::cpu, 1}, 1e-10);
    }
}

TEST_CASE("A GPU with no memory left fails a resume with its cause, and the run goes on later", "[whole_gpu]") {
    if (has_gpu()) {
        check_resume_on_full_gpu(each_module());
    }
}

} // namespace lockstep::test
