#include "physics/neurons/settings.hpp"

#include "engine/input/numbers.hpp"
#include "engine/scenario/units.hpp"
#include "physics/neurons/method/integrate_and_fire.hpp"

namespace lockstep::neurons {
namespace {

std::vector<Named<StateVariable>> own_variables(const Neuron& neuron) {
    constexpr Range share{0, 1};
    const Named<StateVariable> v{"v", {0, units::voltage}};
    switch (neuron.model) {
    case Model::lif:
        return {v};
    case Model::adex:
        return {v, {"w", {1, units::current}}};
    case Model::izhikevich:
        return {{"v", {0, units::voltage, {}, izhikevich::per_volt}}, {"u", {1, units::none}}};
    case Model::hodgkin_huxley:
        return {v, {"m", {1, units::none, share}}, {"h", {2, units::none, share}}, {"n", {3, units::none, share}}};
    default:
        std::vector<Named<StateVariable>> variables;
        for (const auto& [name, start] : neuron.custom.state) {
            variables.push_back(name == "v" ? v : Named<StateVariable>{name, {int(variables.size()), start.unit}});
        }
        return variables;
    }
}

} // namespace

std::int32_t PopulationSettings::neuron_with_id(double id) const {
    if (node_ids.empty()) {
        return id >= 0 && id < double(size) && id == std::floor(id) ? std::int32_t(id) : -1;
    }
    const auto found = std::lower_bound(node_ids.begin(), node_ids.end(), id);
    return found != node_ids.end() && *found == id ? std::int32_t(found - node_ids.begin()) : -1;
}

std::vector<double> electrical_values(const Table& table, std::size_t column, const std::string& unit,
                                      const std::optional<std::string>& stated_unit) {
    const std::string& written = table.columns[column].unit;
    if (written.size() == 2 && written.find_first_of("MP") == 0 && written.find_first_of("AFSV", 1) == 1) {
        refuse_file(table.file,
                    "the unit " + written + " is far too large for a neuron; write its prefix in lower case");
    }
    return table.values_in(column, unit, stated_unit);
}

std::vector<int> receptor_rows(const Neuron& neuron) {
    std::vector<int> rows{int(own_variables(neuron).size()) + (neuron.model == Model::custom ? 1 : 0)};
    for (const auto& receptor : neuron.receptors) {
        rows.push_back(rows.back() + int(receptor.value.kinetics())); // which is also its number of stages
    }
    return rows;
}

std::vector<Named<StateVariable>> variables_of(const Neuron& neuron) {
    std::vector<Named<StateVariable>> variables = own_variables(neuron);
    const std::vector<int> rows = receptor_rows(neuron);
    for (std::size_t place = 0; place < neuron.receptors.size(); ++place) {
        const auto& [name, receptor] = neuron.receptors[place];
        if (receptor.type != ReceptorSettings::Type::delta) {
            variables.push_back(
                {name, {rows[place], receptor.unit(), receptor.is_conductance() ? not_negative : Range()}});
        }
    }
    return variables;
}

} // namespace lockstep::neurons
