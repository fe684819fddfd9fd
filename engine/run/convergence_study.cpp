#include "engine/run/convergence_study.hpp"

#include "engine/compute/failure.hpp"
#include "engine/run/extrapolation.hpp"
#include "engine/scenario/units.hpp"

#include <fmt/core.h>
#include <numeric>

namespace lockstep {
namespace {

constexpr int seeds_for_scatter = 5;

using ResultsByName = std::map<std::string, double>;

double value_in(const ResultsByName& results, const std::string& name) {
    const auto found = results.find(name);
    return found == results.end() ? maths::not_a_number : found->second;
}

double standard_deviation(std::vector<double> values) {
    std::erase_if(values, [](double value) { return std::isnan(value); });
    if (values.size() < 2) {
        return 0;
    }
    const auto count = double(values.size());
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
    const auto add_square = [&](double sum, double value) { return sum + (value - mean) * (value - mean); };
    return std::sqrt(std::accumulate(values.begin(), values.end(), 0.0, add_square) / (count - 1));
}

class Study {
public:
    Study(const Levels& levels, const StudyRunner& run) : levels_(levels), refinement_(levels.refinement()), run_(run) {
        found_.resolution = levels.refined_numbers();
        found_.notes = levels.notes();
    }

    Convergence complete() {
        static_cast<void>(levels_.plan(level_count - 1));
        for (int level = 0; level < level_count; ++level) {
            const Plan plan = levels_.plan(level);
            note_level(plan, level);
            at_levels_[level] = results_of(plan, name_of_level(level));
        }
        run_further_seeds();
        for (const Variable& result : judged_) {
            double& largest = largest_in_unit_[result.unit];
            largest = std::fmax(largest, std::abs(value_in(at_levels_.back(), result.name)));
        }
        largest_in_unit_["N m"] = largest_in_unit_["N"] * largest_in_unit_[units::length];
        for (const Variable& result : judged_) {
            add_outcome(result);
        }
        return std::move(found_);
    }

private:
    [[nodiscard]] ResultsByName results_of(const Plan& plan, const std::string& which) const {
        try {
            ResultsByName results;
            for (const Result& result : run_(plan, which).results) {
                results[result.name] = result.value;
            }
            return results;
        } catch (const RunFailure& failure) {
            throw RunFailure(fmt::format("{}, {}", which, failure.what()));
        }
    }

    [[nodiscard]] bool is_counter(const std::string& name) const {
        return std::ranges::any_of(refinement_.counters,
                                   [&](const std::string& ending) { return ("." + name).ends_with("." + ending); });
    }

    void note_level(const Plan& plan, int level) {
        const Estimate estimate = plan.problem->estimate();
        const auto note = [&](const std::string& name, const std::string& unit, double value) {
            auto known = std::ranges::find(found_.resolution, name, &Convergence::Quantity::name);
            (known != found_.resolution.end() ? *known
                                              : found_.resolution.emplace_back(Convergence::Quantity{name, unit}))
                .values[level] = value;
        };
        note(plan.items, units::none, estimate.items);
        if (refinement_.halves_step) {
            note("time.step", plan.problem->timekeeping().unit, estimate.step);
        }
        if (level > 0) {
            return;
        }
        found_.title = plan.title;
        found_.physics = plan.module->name;
        rounding_ = std::max(refinement_.solver_error, plan.settings.precision == Precision::float32 ? 2e-6 : 1e-12);
        std::ranges::copy_if(plan.outputs.results, std::back_inserter(judged_),
                             [&](const Variable& result) { return !is_counter(result.name); });
        std::ranges::transform(plan.measures, std::back_inserter(judged_), &Measure::result);
    }

    /// It ends at once if the seed makes no difference.
    void run_further_seeds() {
        of_seeds_ = {at_levels_[0]};
        for (int seed = 1; refinement_.scatter_ratio > 0 && seed < seeds_for_scatter; ++seed) {
            of_seeds_.push_back(results_of(levels_.plan(0, seed), "with another seed, for the scatter"));
            if (of_seeds_[1] == of_seeds_[0]) {
                return;
            }
        }
    }

    /// The module's own standard error rests on more samples than the seeds give.
    [[nodiscard]] double scatter_of(const std::string& name, int level) const {
        const std::string of_error = name + ".error";
        if (const double own = value_in(at_levels_[level], of_error); is_counter(of_error) && own > 0) {
            return own;
        }
        std::vector<double> values;
        std::ranges::transform(of_seeds_, std::back_inserter(values),
                               [&](const ResultsByName& results) { return value_in(results, name); });
        return standard_deviation(values) * std::pow(refinement_.scatter_ratio, level);
    }

    /// A component that is zero by symmetry is rounded like the others of its vector.
    /// A solver's error is a share of the largest force.
    [[nodiscard]] double magnitude_of(const Variable& result) const {
        const std::string& name = result.name;
        const bool is_force = refinement_.solver_error > 0 && result.unit.starts_with('N');
        double largest = std::abs(is_force ? largest_in_unit_.at(result.unit) : value_in(at_levels_.back(), name));
        if (name.ends_with(".x") || name.ends_with(".y") || name.ends_with(".z")) {
            for (const char axis : {'x', 'y', 'z'}) {
                largest =
                    std::fmax(largest, std::abs(value_in(at_levels_.back(), name.substr(0, name.size() - 1) + axis)));
            }
        }
        return largest;
    }

    void add_outcome(const Variable& result) {
        Convergence::Outcome outcome{{result.name, result.unit}};
        for (int level = 0; level < level_count; ++level) {
            outcome.values[level] = value_in(at_levels_[level], result.name);
            outcome.scatter[level] = scatter_of(result.name, level);
        }
        if (std::ranges::any_of(outcome.values, [](double value) { return !std::isnan(value); })) {
            outcome.extrapolation = extrapolate(outcome.values, outcome.scatter, rounding_ * magnitude_of(result));
            found_.results.push_back(outcome);
        }
    }

    const Levels& levels_;
    const Refinement& refinement_;
    const StudyRunner& run_;
    std::vector<Variable> judged_;
    double rounding_ = 0; ///< relative
    std::array<ResultsByName, level_count> at_levels_;
    std::vector<ResultsByName> of_seeds_;
    std::map<std::string, double> largest_in_unit_;
    Convergence found_;
};

} // namespace

Convergence study_convergence(const Levels& levels, const StudyRunner& run) {
    return Study(levels, run).complete();
}

} // namespace lockstep
