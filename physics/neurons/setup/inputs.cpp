#include "engine/compute/portable_functions.hpp"
#include "engine/scenario/units.hpp"
#include "physics/neurons/setup/setup.hpp"
#include "physics/neurons/setup/wiring/synapse_jobs.hpp"

namespace lockstep::neurons {
namespace {

constexpr double largest_tabled_mean = 300; ///< above it, rejection is faster

/// The first step whose middle is at or after a time.
Step first_step_from(double time, double step) {
    return Step(maths::clamp(std::ceil(time / step + 0.5 - 1e-6), 1.0, last_possible_step + 1.0));
}

/// The distribution as random words, without the ends that no word reaches.
void tabulate_poisson(double mean, InputSetup& poisson) {
    poisson.input.least_count = 0;
    double chance = maths::portable::exp(-mean);
    double below = chance;
    for (int count = 1; std::round(below * 0x1p32) < 0x1p32; ++count) {
        if (const auto threshold = std::uint32_t(std::round(below * 0x1p32)); threshold == 0) {
            ++poisson.input.least_count;
        } else {
            poisson.thresholds.push_back(threshold);
        }
        chance *= mean / count;
        below += chance;
    }
}

InputSetup prepare_input(const InputSettings& given, const std::string& path, Preparation& preparation) {
    const double step = preparation.setup.step;
    InputSetup prepared;
    Input& input = prepared.input;
    input.type = given.type;
    input.first_step = first_step_from(given.start, step);
    input.last_step = first_step_from(given.stop.value_or(maths::infinity), step) - 1;
    if (input.last_step < input.first_step) {
        preparation.reading.warn(path, "no step has its middle between start and stop, so it never acts");
    }
    if (given.type == Input::Type::noise) {
        prepared.parameters = {given.mean, given.std};
        input.interval = Step(std::min<double>(rounded_steps(given.interval, step), last_possible_step));
        preparation.off_grid.check(path + ".interval", given.interval);
        if (input.interval < 1) {
            preparation.reading.error(path + ".interval", "must be at least one step, " + readable(step, units::time));
        }
        return prepared;
    }
    const bool is_poisson = given.type == Input::Type::poisson;
    const bool varies = given.signal.uses_variable(0);
    const auto signal_at = [&](double time) { return given.signal(std::array{time}); };
    const Range range = is_poisson ? not_negative : Range();
    const bool is_sound = preparation.reading.attempt(path + (is_poisson ? ".rate" : ".amplitude"), [&] {
        const Part steps{input.first_step, std::min(input.last_step, preparation.setup.end) + 1 - input.first_step};
        const char* unit = is_poisson ? units::frequency : units::current;
        varies ? check_over_time(signal_at, steps, step, range, unit) : require_usable(signal_at(0), range, unit);
    });
    input.scale = given.count * step;
    prepared.parameters = {varies || is_poisson ? 0 : signal_at(0), given.weight};
    if (varies || (is_poisson && input.scale * signal_at(0) > largest_tabled_mean)) {
        prepared.formula = given.signal;
    } else if (is_poisson && is_sound) {
        tabulate_poisson(input.scale * signal_at(0), prepared);
    }
    return prepared;
}

} // namespace

void prepare_inputs(Preparation& preparation) {
    Setup& setup = preparation.setup;
    for (const auto& [name, given] : setup.settings.inputs) {
        InputSetup prepared = prepare_input(given, "model.inputs." + name, preparation);
        for (std::size_t place = 0; place < given.to.populations.size(); ++place) {
            const auto& target = setup.settings.populations[given.to.populations[place]];
            if (target.value.neuron.is_source()) {
                preparation.reading.warn("model.inputs." + name, target.name + " is a source, which ignores it");
                continue;
            }
            prepared.population = given.to.populations[place];
            prepared.receptor = given.type == Input::Type::poisson ? given.to.receptors[place] : -1;
            prepared.input.key = key_for(setup.run.seed, "inputs." + name + "." + target.name);
            setup.inputs.push_back(prepared);
        }
    }
}

} // namespace lockstep::neurons
