#include "engine/run/plan.hpp"

#include "engine/compute/machine.hpp"
#include "engine/compute/stopwatch.hpp"
#include "engine/run/expectations.hpp"
#include "engine/run/fingerprint.hpp"
#include "engine/run/parameters.hpp"
#include "engine/run/schedule_keys.hpp"
#include "engine/scenario/collections.hpp"
#include "engine/scenario/text.hpp"
#include "engine/scenario/value_list.hpp"
#include "engine/scenario/yaml.hpp"

#include <fmt/core.h>
#include <thread>

namespace lockstep {
namespace {

/// The keys at the top of a scenario that need no module to be read.
struct Heading {
    std::string title;
    const Module* module = nullptr;
    std::string cost;
    std::int64_t seed = 1;
    std::optional<Precision> precision;
};

Type<Heading> heading_keys(const std::vector<Module>& modules) {
    std::vector<std::pair<std::string, const Module*>> names;
    names.reserve(modules.size());
    for (const Module& module : modules) {
        names.emplace_back(module.name, &module);
    }
    const Type<Heading> parameters{
        named(quantity(units::any)).shape,
        [](Node& node, Heading& /*heading*/, Reading& reading) { read_parameters(node, reading); }};
    const auto precision = choice<Precision>({{"single", Precision::float32}, {"double", Precision::float64}});

    Keys<Heading> keys;
    keys.add("title", &Heading::title, text()).optional().help("What the scenario is about.");
    keys.add("physics", &Heading::module, choice(names)).help("The module that runs it.");
    keys.add("cost", &Heading::cost, word(cost_classes())).optional().help("Its class for verify --cost.");
    keys.add("parameters", parameters).optional().help("Named values for formulas and --set.");
    keys.add("seed", &Heading::seed, count()).otherwise("1").help("The same seed gives the same run.");
    keys.add("precision", &Heading::precision, precision).help("Each module has its own default.");
    keys.add("time", read_later<Heading>(time_shape())).otherwise("{}").help("The length of the run, and its step.");
    keys.add("model", read_later<Heading>({Shape::Kind::anything})).help("The module's own keys.");
    keys.add("output", read_later<Heading>(output_shape())).otherwise("{}").help("What is written, and how often.");
    keys.add("measure", read_later<Heading>(measures_shape()))
        .optional()
        .help("Results that are made from series and curves, by name.");
    keys.add("expect", read_later<Heading>(expectations_shape()))
        .optional()
        .help("References that the results are checked against.");
    keys.add("sweep", read_later<Heading>(combinations_shape()))
        .optional()
        .help("Paths of keys, each with its values. Every combination is run.");
    return keys.section();
}

Heading read_heading(Reading& reading, const std::vector<Module>& modules) {
    Node& document = reading.document();
    if (!document.is_map()) {
        reading.error(document,
                      "expected a scenario, with keys such as physics and model, found " + document.described());
        reading.throw_if_errors();
    }
    Heading heading;
    heading_keys(modules).read(document, heading, reading);
    if (heading.module == nullptr || document.find("model") == nullptr) {
        reading.throw_if_errors();
    }
    return heading;
}

void read_checks(Plan& plan, Reading& reading) {
    Catalogue catalogue(plan.outputs);
    if (Node* node = reading.document().find("measure")) {
        reading.attempt(*node, [&] { plan.measures = read_measures(*node, catalogue, reading); });
    }
    if (Node* node = reading.document().find("expect")) {
        reading.attempt(*node, [&] { plan.expectations = read_expectations(*node, catalogue, reading); });
    }
    plan.wanted_curves = catalogue.wanted();
}

void name_items(Plan& plan) {
    const std::optional<std::string> other = plan.problem->other_item();
    plan.item = other.value_or(plan.module->item);
    plan.items = other ? *other + "s" : plan.module->items;
    plan.work = other ? "" : plan.module->work;
}

/// To start a GPU takes longer than a small run, so it is left alone while the CPU may yet be the better. `guess` is
/// the effort of a problem that needs its back end before it is prepared.
bool may_suit_cpu(const Plan& plan, const std::optional<Effort>& guess, const Request& request) {
    constexpr double soon_prepared = 60; // seconds of stepping on one core
    if (!is_weighed(request) || plan.problem->memory(Backend::cpu, plan.settings).host > available_memory()) {
        return false;
    }
    return !guess || (request.only_looks && guess->core_seconds < soon_prepared) ||
           !gains_from_gpu(*guess, threads_for(request));
}

/// A problem of some size will want it, so it starts while that is prepared.
std::jthread start_gpu_early(const Plan& plan, const Request& request) {
    constexpr double likely_for_gpu = 100e6;
    const bool is_likely = !request.only_looks && plan.placement.memory.host > likely_for_gpu;
    return is_likely ? std::jthread([] { find_gpu(); }) : std::jthread();
}

void place_and_prepare(Plan& plan, Reading& reading, const Request& request) {
    Problem& problem = *plan.problem;
    RunSettings& settings = plan.settings;
    std::optional<Effort> guess;
    if (problem.prepares_on_backend() && !reading.has_errors()) {
        guess = problem.effort(settings);
    }
    const bool is_open = may_suit_cpu(plan, guess, request);
    try {
        plan.placement = (is_open ? place_on_cpu : place)(problem, settings, request);
    } catch (const RunFailure&) {
        reading.throw_if_errors(); // a wrong value may be what made it too large
        throw;
    }
    settings.backend = plan.placement.execution.backend;
    settings.threads = plan.placement.execution.threads;
    const std::jthread starting_gpu = is_open ? start_gpu_early(plan, request) : std::jthread();
    problem.prepare(settings, reading);
    reading.throw_if_errors();
    if (is_open && gains_from_gpu(guess ? *guess : problem.effort(settings), settings.threads)) {
        try_gpu(plan.placement, problem, settings, request);
        settings.backend = plan.placement.execution.backend;
    }
    problem.settle(settings, reading);
    plan.placement.memory = problem.memory(settings.backend, settings);
}

void list_numbers(const Node& node, std::vector<Result>& numbers) {
    if (const auto quantity = stored_quantity(node)) {
        numbers.push_back({node.path, quantity->number, quantity->unit});
    }
    for (const Node& child : node.children) {
        if (node.is_map()) {
            list_numbers(child, numbers);
        }
    }
}

} // namespace

void require_divisible(const Module& module, const Ranks& ranks) {
    if (ranks.are_many() && module.divided_by.empty()) {
        throw InputError(fmt::format("one run of {} cannot be divided among {} ranks", module.name, ranks.count),
                         "start it on one rank, or give the scenario a sweep, whose rows the ranks share");
    }
}

const std::vector<std::string>& cost_classes() {
    static const std::vector<std::string> classes{"quick", "slow", "gpu"};
    return classes;
}

Shape scenario_shape(const std::vector<Module>& modules) {
    return heading_keys(modules).shape;
}

Plan read_plan(Reading& reading, const std::vector<Module>& modules, const Request& request) {
    const Stopwatch watch;
    const Heading heading = read_heading(reading, modules);
    Plan plan;
    plan.title = heading.title;
    plan.module = heading.module;
    plan.settings.ranks = request.ranks;
    plan.settings.refinement = request.refinement;
    require_divisible(*plan.module, request.ranks);
    plan.settings.seed = heading.seed;
    plan.settings.precision = heading.precision.value_or(heading.module->default_precision);
    if (!heading.precision) {
        reading.fill("precision", name_of(plan.settings.precision));
    }
    if (const std::string& why_not = plan.module->why_not_single;
        heading.precision == Precision::float32 && !why_not.empty()) {
        reading.error("precision", "single precision is not enough, since " + why_not, "use double");
    }

    plan.problem = plan.module->read(*reading.document().find("model"), reading);
    require_removals_found(reading.document());
    plan.outputs = plan.problem->outputs();
    name_items(plan);
    read_time(plan.problem->timekeeping(), plan.settings, reading);
    plan.checkpoint_every = read_output(plan.problem->timekeeping(), plan.outputs, plan.settings, reading);
    if (!request.arrays) {
        plan.settings.frame_every.reset();
        plan.settings.keeps_tables = false;
    }
    read_checks(plan, reading);
    place_and_prepare(plan, reading, request);

    plan.warnings = reading.warnings();
    plan.scenario = to_yaml(reading.document());
    plan.fingerprint = fingerprint_of(reading.document());
    plan.inputs = reading.hashes();
    for (const char* key : {"seed", "parameters", "time", "model"}) {
        if (const Node* node = reading.document().find(key)) {
            list_numbers(*node, plan.numbers);
        }
    }
    require_same_scenario(fmt::format("{} {} {}", plan.fingerprint, plan.settings.end.time, plan.settings.end.steps),
                          request.ranks);
    plan.seconds_to_read = watch.seconds();
    return plan;
}

} // namespace lockstep
