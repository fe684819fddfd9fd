#include "physics/neurons/setup/column.hpp"

#include "engine/compute/cpu.hpp"
#include "engine/scenario/text.hpp"
#include "engine/scenario/units.hpp"
#include "physics/neurons/method/sources.hpp"
#include "physics/neurons/setup/positions.hpp"
#include "physics/neurons/setup/setup.hpp"

#include <fmt/core.h>

namespace lockstep::neurons {
namespace {

std::vector<double> values_of(const NeuronValue& value, const std::string& name,
                              const Named<PopulationSettings>& population, const RunSettings& run) {
    const std::int64_t size = population.value.size;
    if (value.listed) {
        if (std::int64_t(value.listed->size()) != size) {
            throw InputError(fmt::format("there are {} values for the {} neurons of {}", value.listed->size(), size,
                                         in_quotes(population.name)));
        }
        return *value.listed;
    }
    if (!value.formula && !value.random.is_random()) {
        return {value.random.location};
    }
    const PhiloxKey key(key_for(run.seed, "populations." + population.name + "." + name));
    const Places places(population, run.seed);
    std::vector<double> values(size);
    Cpu(run.threads).for_each_job(size, [&](std::int64_t neuron) {
        const Point place = value.formula ? places[neuron] : Point();
        values[neuron] =
            value.formula ? (*value.formula)(std::array{double(neuron), double(size), place.x, place.y, place.z, 0.0})
                          : draw(value.random, {std::uint32_t(neuron), 0, 0}, key);
    });
    return values;
}

} // namespace

void require_usable(double value, Range range, const std::string& unit) {
    if (!std::isfinite(value)) {
        throw InputError(fmt::format("must be a finite number, but it is {}", value));
    }
    require_within(value, range, unit);
}

void require_positions_for(const Formula& formula, const Named<PopulationSettings>& population) {
    const auto uses = [&](int variable) { return formula.uses_variable(variable); };
    if (!population.value.positions &&
        (uses(neuron_variable::x) || uses(neuron_variable::y) || uses(neuron_variable::z))) {
        throw InputError(fmt::format("the formula uses a place, but {} has no positions", in_quotes(population.name)));
    }
}

Column column_of(const NeuronValue& value, const std::string& name, const Named<PopulationSettings>& population,
                 const RunSettings& run) {
    if (value.formula) {
        require_positions_for(*value.formula, population);
    }
    Column column;
    column.values = values_of(value, name, population, run);
    for (std::size_t neuron = 0; neuron < column.values.size(); ++neuron) {
        try {
            require_usable(column.values[neuron], value.range, value.unit);
        } catch (const InputError& error) {
            throw InputError(fmt::format("{} of neuron {} of {} {}", name.substr(name.rfind('.') + 1), neuron,
                                         in_quotes(population.name), error.what()),
                             value.random.is_random() ? "give the random value a min or a max" : "");
        }
    }
    return column;
}

} // namespace lockstep::neurons
