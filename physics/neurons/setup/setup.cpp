#include "physics/neurons/setup/setup.hpp"

#include "engine/scenario/units.hpp"
#include "physics/neurons/method/inputs.hpp"
#include "physics/neurons/setup/wiring/synapse_jobs.hpp"

#include <fmt/core.h>

namespace lockstep::neurons {
namespace {

void prepare_clock(Setup& setup, Reading& reading) {
    const Span& end = setup.run.end;
    setup.step = setup.run.step.value_or(default_step / setup.run.refinement);
    const double steps = end.counts_steps() ? double(end.steps) : rounded_steps(end.time, setup.step);
    if (reading.is_sound("time") && !(steps >= 1 && steps <= last_possible_step)) {
        reading.error(end.counts_steps() ? "time.steps" : "time.end",
                      fmt::format("a run has 1 to {} steps, and this has {:.0f}", last_possible_step, steps));
    }
    setup.end = Step(maths::clamp<double>(steps, 1, last_possible_step));
    setup.analysis_from =
        Step(std::min<double>(std::floor(setup.settings.analysis_from / setup.step + 1e-6), last_possible_step));
    if (setup.analysis_from >= setup.end) {
        reading.warn("model.analysis.from", "the run is over by then, so it gives no rates");
    }
}

/// What a step adds to v can be under the rounding of v, and the rounding of t over a step.
void warn_of_single_precision(const Setup& setup, Reading& reading) {
    constexpr double shortest_step = 5e-6;
    constexpr Step most_steps_with_time = 1 << 20;
    if (setup.step < shortest_step) {
        reading.warn("time.step",
                     "with so short a step, single precision loses slow changes of v; use precision: double");
    }
    const bool uses_time =
        std::any_of(setup.populations.begin(), setup.populations.end(), [](const PopulationSetup& cells) {
            return cells.equations &&
                   std::any_of(cells.equations->code.begin(), cells.equations->code.end(), [&](const auto& step) {
                       const int time = cells.equations->equations.layout.time();
                       return step.a == time || step.b == time || step.c == time;
                   });
        });
    if (uses_time && setup.end > most_steps_with_time) {
        reading.warn("precision",
                     "in so long a run, the t of a custom neuron is rounded by an eighth of a step or more; "
                     "use precision: double, or an input of type current");
    }
}

} // namespace

Part neurons_of(int rank, int ranks, int population, int size) {
    constexpr int grain = 32; // a warp's neurons
    const std::int64_t grains = maths::parts_to_cover(size, grain);
    const auto edge = [&](int place) {
        return int(std::min<std::int64_t>(size, (grains * place + population % ranks) / ranks * grain));
    };
    return {edge(rank), edge(rank + 1) - edge(rank)};
}

void OffGrid::check(const std::string& path, double duration) {
    const bool is_known = std::any_of(found_.begin(), found_.end(), [&](const auto& one) { return one.first == path; });
    if (!is_known && std::abs(duration / step_ - rounded_steps(duration, step_)) > 1e-4) {
        found_.emplace_back(path, duration);
    }
}

void OffGrid::warn(Reading& reading) const {
    if (!found_.empty()) {
        const auto& [path, duration] = found_.front();
        reading.warn(
            path,
            fmt::format("{} is not a whole number of steps, and is taken as {}{}", readable(duration, units::time),
                        readable(rounded_steps(duration, step_) * step_, units::time),
                        found_.size() > 1 ? fmt::format("; {} more keys are rounded too", found_.size() - 1) : ""));
    }
}

void check_over_time(const std::function<double(double)>& signal, Part steps, double step, Range range,
                     const std::string& unit) {
    constexpr int most_samples = 100'000;
    for (std::int64_t number = steps.first; number < steps.end(); number += steps.count / most_samples + 1) {
        const double time = input_time(Step(number), step);
        try {
            require_usable(signal(time), range, unit);
        } catch (const InputError& error) {
            throw InputError(fmt::format("at t = {} it {}", readable(time, units::time), error.what()));
        }
    }
}

void prepare_setup(Setup& setup, Reading& reading) {
    prepare_clock(setup, reading);
    Preparation preparation{setup, reading, OffGrid(setup.step)};
    int first = 0;
    int first_tile = 0;
    for (std::size_t place = 0; place < setup.settings.populations.size(); ++place) {
        Population& population = setup.populations.emplace_back(prepare_population(int(place), preparation)).population;
        population.own = neurons_of(setup.run.ranks.own, setup.run.ranks.count, int(place), population.size);
        population.stride = maths::parts_to_cover(population.size, 32) * 32;
        population.first = std::exchange(first, first + population.size);
        population.first_tile = std::exchange(first_tile, first_tile + population.stride / 32);
    }
    prepare_inputs(preparation);
    for (std::size_t place = 0; place < setup.settings.projections.size(); ++place) {
        prepare_projection(int(place), preparation);
    }
    preparation.off_grid.warn(reading);
    if (setup.run.precision == Precision::float32) {
        warn_of_single_precision(setup, reading);
    }
}

} // namespace lockstep::neurons
