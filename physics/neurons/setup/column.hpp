#pragma once

#include "engine/model/problem.hpp"
#include "physics/neurons/settings.hpp"

namespace lockstep::neurons {

/// A number for each neuron of a population, or one for all.
struct Column {
    std::vector<double> values;

    Column(double shared = 0) : values{shared} {}

    [[nodiscard]] bool varies() const { return values.size() > 1; }
    double operator[](std::size_t neuron) const { return values[varies() ? neuron : 0]; }
};

/// `function` of each neuron's values.
template <class Function, class... Columns>
Column combine(const Function& function, const Columns&... columns) {
    Column combined;
    combined.values.resize(std::max({columns.values.size()...}));
    for (std::size_t neuron = 0; neuron < combined.values.size(); ++neuron) {
        combined.values[neuron] = function(columns[neuron]...);
    }
    return combined;
}

/// Throws an InputError, whose text starts with "must", unless the value is finite and within its range.
void require_usable(double value, Range range, const std::string& unit);

/// The value of each neuron. `name` keys its draws within the population. Throws an InputError for a value that is out
/// of its range.
Column column_of(const NeuronValue& value, const std::string& name, const Named<PopulationSettings>& population,
                 const RunSettings& run);

/// Throws an InputError if a formula uses x, y or z, and the neurons have no positions.
void require_positions_for(const Formula& formula, const Named<PopulationSettings>& population);

} // namespace lockstep::neurons
