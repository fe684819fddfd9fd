#include "physics/neurons/setup/equation_checks.hpp"

#include "engine/scenario/units.hpp"

#include <fmt/core.h>

namespace lockstep::neurons {
namespace {

double typical(const NeuronValue& value) {
    if (value.formula) {
        return (*value.formula)(std::array<double, 6>{0, 1}); // the first of one neuron, at the origin
    }
    return value.listed && !value.listed->empty() ? value.listed->front() : draw(value.random, {}, PhiloxKey(1));
}

/// The time derivative of one variable at the start, with no current, if that variable is `shift` away.
double rate_at_start(const CustomSettings& custom, int variable, double shift) {
    std::vector<double> values;
    values.reserve(most_registers);
    for (const auto& [name, start] : custom.state) {
        values.push_back(typical(start));
    }
    values[variable] += shift;
    values.insert(values.end(), {0, 0}); // i_in and t
    for (const auto& [name, constant] : custom.constants) {
        values.push_back(typical(constant));
    }
    for (const auto& [name, definition] : custom.definitions) {
        values.push_back(definition(values));
    }
    return custom.rates.at(variable)(values);
}

/// That of its own relaxation, or else the time in which it would change by its own size.
double time_scale(const CustomSettings& custom, int variable) {
    const double start = typical(custom.state[variable].value);
    const double shift = start == 0 ? 1e-15 : 1e-3 * start;
    const double rate = rate_at_start(custom, variable, 0);
    const double change = rate_at_start(custom, variable, shift) - rate;
    return std::abs(change != 0 ? shift / change : start / rate);
}

/// A float stands still once a step changes it by under 6e-8 of itself: here, 0.1 % or more from where it should be.
void warn_of_slow_variables(const Neuron& neuron, double step, Reading& reading) {
    constexpr double most_steps = 2e4;
    for (const auto& [variable, rate] : neuron.custom.rates) {
        const double time = variable == 0 ? 0 : time_scale(neuron.custom, variable); // v may start at a turning point
        if (std::isfinite(time) && time > most_steps * step) {
            reading.warn(neuron.path, fmt::format("{} changes over about {}, so slowly that single precision loses "
                                                  "part of each step, or all of it; use precision: double",
                                                  neuron.custom.state[variable].name, readable(time, units::time, 3)));
        }
    }
}

bool uses_current(const CustomSettings& custom) {
    const auto uses = [&](const Formula& formula) { return formula.uses_variable(custom.state.size()); };
    const auto entry_uses = [&](const auto& entry) {
        const auto& [name, formula] = entry;
        return uses(formula);
    };
    return std::ranges::any_of(custom.rates, entry_uses) || std::ranges::any_of(custom.definitions, entry_uses) ||
           std::ranges::any_of(custom.resets, entry_uses) || (custom.spike && uses(*custom.spike));
}

} // namespace

void warn_of_equations(int population, const Setup& setup, Reading& reading) {
    const Neuron& neuron = setup.settings.populations[population].value.neuron;
    if (setup.run.precision == Precision::float32) {
        warn_of_slow_variables(neuron, setup.step / double(neuron.substeps.value_or(1)), reading);
    }
    const auto bias = neuron.values.find("i_e");
    const auto carries_current = [](const auto& receptor) {
        return receptor.value.type != ReceptorSettings::Type::delta;
    };
    const auto injects = [&](const Named<InputSettings>& input) {
        return input.value.type != Input::Type::poisson &&
               std::ranges::count(input.value.to.populations, population) > 0;
    };
    const bool has_current = std::ranges::any_of(setup.settings.inputs, injects) ||
                             (bias != neuron.values.end() && typical(bias->second) != 0) ||
                             std::ranges::any_of(neuron.receptors, carries_current);
    if (has_current && !uses_current(neuron.custom)) {
        reading.warn(neuron.path, "no formula uses i_in, so i_e, currents and receptors do nothing");
    }
}

} // namespace lockstep::neurons
