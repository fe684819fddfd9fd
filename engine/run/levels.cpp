#include "engine/run/levels.hpp"

#include "engine/compute/failure.hpp"
#include "engine/run/overrides.hpp"
#include "engine/scenario/text.hpp"
#include "engine/scenario/units.hpp"

#include <cmath>
#include <fmt/core.h>

namespace lockstep {
namespace {

/// Calls `visit` with each number and formula at or below a node.
template <class AnyNode, class Visit>
void for_each_number(AnyNode& node, const Visit& visit) {
    if (node.meaning || node.is_formula()) {
        visit(node);
    }
    for (auto& child : node.children) {
        for_each_number(child, visit);
    }
}

/// A default that rests on bulk data is written into the scenario, in SI, and was never read from there.
void read_if_filled_in(Node& node) {
    if (const auto written = split_quantity(node.text);
        written && !node.meaning && !written->unit.starts_with("step")) {
        node.meaning = written;
    }
}

void multiply(Node& number, double factor) {
    number.text = number.meaning ? fmt::format("= {}", factor * number.meaning->number)
                                 : fmt::format("= {} * ({})", factor, number.text.substr(1));
}

} // namespace

Levels::Levels(Reading reading, const std::vector<Module>& modules, const Request& request)
    : folder_(reading.folder()), modules_(modules), request_(request) {
    request_.arrays = false;
    request_.prefers_gpu = true; // or the levels would differ by their back ends
    const Plan given = read_plan(reading, modules, request_);
    refinement_ = given.problem->refinement();
    if (!refinement_.is_possible()) {
        throw InputError("there is nothing in this scenario that can be made finer", joined(refinement_.kept, "; "));
    }
    filled_ = std::move(reading.document());
    filled_.removals.clear();
    seed_ = std::int64_t(given.settings.seed);
    notes_ = refinement_.kept;
    if (refinement_.halves_step) {
        refinement_.keys.push_back({"time.step", 0.5});
        keep_length_of_run(given);
    }
    if (refinement_.halves_step && !refinement_.keeps_sampling) {
        refinement_.keys.push_back({"output.series.every", 0.5});
    }
    std::erase_if(refinement_.keys, [&](const auto& key) { return filled_.nearest(key.path).path != key.path; });
    for (const Refinement::Key& key : refinement_.keys) {
        read_if_filled_in(filled_.nearest(key.path));
    }
}

void Levels::keep_length_of_run(const Plan& plan) {
    if (!plan.settings.end.counts_steps()) {
        return;
    }
    const Timekeeping timekeeping = plan.problem->timekeeping();
    if (plan.settings.step || !timekeeping.shared_clock) {
        refinement_.keys.push_back({"time.steps", 2});
        return;
    }
    const double end = plan.settings.end.expected_time(plan.problem->estimate().step);
    const Place place = filled_.nearest("time.steps").place;
    put_value(filled_, "time.end", Node::scalar(fmt::format("= {}", end), place), place);
    keep_one_end(filled_, "time.end");
    notes_.push_back(fmt::format("in place of time.steps, each run ends at {}", readable(end, timekeeping.unit)));
}

Plan Levels::plan(int level, int later_seed) const {
    Node document = filled_;
    for (const Refinement::Key& key : refinement_.keys) {
        for_each_number(document.nearest(key.path),
                        [&](Node& number) { multiply(number, std::pow(key.factor, level)); });
    }
    document.find("seed")->text = std::to_string(seed_ + later_seed);
    Request request = request_;
    request.refinement = 1 << level;
    Reading reading(std::move(document), folder_);
    try {
        return read_plan(reading, modules_, request);
    } catch (const InputError& error) {
        throw InputError(fmt::format("The scenario cannot be run {}:\n{}", name_of_level(level), error.what()),
                         error.hint());
    } catch (const RunFailure& failure) {
        throw RunFailure(fmt::format("{}, {}; start coarser, with --set", name_of_level(level), failure.what()));
    }
}

std::vector<Convergence::Quantity> Levels::refined_numbers() const {
    std::vector<Convergence::Quantity> numbers;
    for (const Refinement::Key& key : refinement_.keys) {
        for_each_number(filled_.nearest(key.path), [&](const Node& number) {
            if (const auto& given = number.meaning) {
                const double finer = given->number * key.factor;
                numbers.push_back({number.path, given->unit, {given->number, finer, finer * key.factor}});
            }
        });
    }
    return numbers;
}

std::string name_of_level(int level) {
    return level == 0 ? "at its own resolution" : fmt::format("at {} times the resolution", 1 << level);
}

} // namespace lockstep
