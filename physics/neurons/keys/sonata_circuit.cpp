#include "physics/neurons/keys/sonata_circuit.hpp"

#include "engine/input/numbers.hpp"
#include "engine/model/sink.hpp"
#include "engine/scenario/text.hpp"
#include "engine/scenario/units.hpp"

#include <fmt/core.h>

namespace lockstep::neurons {
namespace {

using Kind = ReceptorSettings::Type;
using Chunk = sonata::Population::Chunk;

/// A parameter as NEST has it, with NEST's default.
struct NestParameter {
    const char* name;
    double fallback;
    const char* nest_unit;
    const char* key;
    const char* unit;
    Range range{};
    int receptor = -1; ///< that it belongs to, if not to the neuron
};

std::vector<NestParameter> nest_parameters(const ReceptorSettings& receptor) {
    const bool conducts = receptor.is_conductance();
    std::vector<NestParameter> parameters{
        {"C_m", 250, "pF", "c_m", units::capacitance, positive},
        conducts ? NestParameter{"g_L", 16.6667, "nS", "g_l", units::conductance, not_negative}
                 : NestParameter{"tau_m", 10, "ms", "tau_m", units::time, positive},
        {"E_L", -70, "mV", "e_l", units::voltage},
        {"V_th", -55, "mV", "v_th", units::voltage},
        {"V_reset", conducts ? -60.0 : -70.0, "mV", "v_reset", units::voltage},
        {"t_ref", 2, "ms", "t_ref", units::time, not_negative},
        {"I_e", 0, "pA", "i_e", units::current}};
    if (receptor.type != Kind::delta) {
        parameters.push_back({"tau_syn_ex", conducts ? 0.2 : 2, "ms", "tau", units::time, positive, excitatory});
        parameters.push_back({"tau_syn_in", 2, "ms", "tau", units::time, positive, inhibitory});
    }
    if (conducts) {
        parameters.push_back({"E_ex", 0, "mV", "e_rev", units::voltage, {}, excitatory});
        parameters.push_back({"E_in", -85, "mV", "e_rev", units::voltage, {}, inhibitory});
    }
    return parameters;
}

void check_parameters(const std::filesystem::path& file, const sonata::Parameters& given,
                      const ReceptorSettings& receptor) {
    for (const NestParameter& parameter : nest_parameters(receptor)) {
        try {
            if (std::count(given.others.begin(), given.others.end(), parameter.name) > 0) {
                throw InputError("must be a number");
            }
            if (const auto number = given.numbers.find(parameter.name); number != given.numbers.end()) {
                require_within(number->second, parameter.range, parameter.nest_unit);
            }
        } catch (const InputError& error) {
            refuse_file(file, fmt::format("{} {}", parameter.name, error.what()));
        }
    }
}

/// What all the nodes have for an attribute.
std::string common_text(const sonata::Population& nodes, const std::vector<std::string>& texts, const char* attribute) {
    const auto other =
        std::find_if(texts.begin(), texts.end(), [&](const auto& text) { return text != texts.front(); });
    if (other != texts.end()) {
        nodes.refuse(fmt::format("its nodes have the {} {} and also {}; a population here has one model", attribute,
                                 in_quotes(texts.front()), in_quotes(*other)));
    }
    return texts.front();
}

std::vector<std::string> required_texts(const sonata::Population& nodes, const Chunk& all, const char* attribute) {
    std::vector<std::string> texts = all.texts(attribute);
    if (std::count(texts.begin(), texts.end(), "") > 0) {
        nodes.refuse(fmt::format("some node has no {}, in its group or in the table of types", attribute));
    }
    return texts;
}

bool are_virtual(const sonata::Population& nodes, const Chunk& all) {
    std::vector<std::string> types = required_texts(nodes, all, "model_type");
    std::replace(types.begin(), types.end(), std::string("point_process"), std::string("point_neuron"));
    const std::string type = common_text(nodes, types, "model_type");
    if (type != "virtual" && type != "point_neuron") {
        nodes.refuse(
            fmt::format("the model_type {} is not one of virtual, point_neuron and point_process", in_quotes(type)));
    }
    return type == "virtual";
}

Kind receptor_type(const sonata::Population& nodes, const Chunk& all) {
    static const std::vector<Named<Kind>> models{{"iaf_psc_delta", Kind::delta},
                                                 {"iaf_psc_exp", Kind::current_exp},
                                                 {"iaf_psc_alpha", Kind::current_alpha},
                                                 {"iaf_cond_exp", Kind::conductance_exp},
                                                 {"iaf_cond_alpha", Kind::conductance_alpha}};
    std::vector<std::string> names = required_texts(nodes, all, "model_template");
    for (std::string& name : names) {
        name = name.starts_with("nest:") ? name.substr(5) : name;
        if (place_of(name, models) < 0) {
            nodes.refuse(fmt::format("the model {} is not known; the models are nest:{}", in_quotes(name),
                                     joined(names_in(models), ", nest:")));
        }
    }
    return models[place_of(common_text(nodes, names, "model_template"), models)].value;
}

std::vector<double> in_order(const std::vector<double>& values, const std::vector<std::size_t>& order) {
    std::vector<double> ordered(order.size());
    std::transform(order.begin(), order.end(), ordered.begin(), [&](std::size_t row) { return values[row]; });
    return ordered;
}

/// Neurons are numbered by their rising ids. Returns the row of each.
std::vector<std::size_t> number_neurons(const sonata::Population& nodes, const Chunk& all,
                                        PopulationSettings& population) {
    const bool has_ids = nodes.has("node_id");
    const std::vector<double> ids = has_ids ? all.column("node_id") : std::vector<double>(nodes.size());
    std::vector<std::size_t> order = rising_order(ids);
    const std::vector<double> rising = in_order(ids, order);
    if (has_ids && (std::adjacent_find(rising.begin(), rising.end()) != rising.end() || !(rising.front() >= 0) ||
                    !(rising.back() <= std::numeric_limits<std::int32_t>::max()))) {
        nodes.refuse("each node_id must be different, and between 0 and 2147483647");
    }
    if (has_ids && rising.back() != double(rising.size() - 1)) {
        population.node_ids.assign(rising.begin(), rising.end());
    }
    return order;
}

/// In micrometres, as the format has them.
std::optional<Positions> positions_of(const Chunk& all, const std::vector<std::size_t>& order) {
    const std::array along{all.numbers("x"), all.numbers("y"), all.numbers("z")};
    Positions positions;
    for (const std::size_t row : order) {
        if (!std::isfinite(along[0][row] + along[1][row])) {
            return std::nullopt;
        }
        positions.listed.push_back(
            {along[0][row] / 1e6, along[1][row] / 1e6, std::isnan(along[2][row]) ? 0 : along[2][row] / 1e6});
    }
    return positions;
}

template <class T>
void require_new_name(const sonata::Population& population, const std::vector<Named<T>>& others) {
    if (population.name().find('\n') != std::string::npos) {
        population.refuse("a name cannot hold a line break");
    }
    if (place_of(population.name(), others) >= 0) {
        population.refuse("the circuit has two populations of this name");
    }
}

} // namespace

NeuronValue circuit_value(std::vector<double> values, const char* given_unit, const char* unit, Range range) {
    std::transform(values.begin(), values.end(), values.begin(), Conversion(given_unit, unit));
    NeuronValue value{{}, {}, {}, unit, range, "model.sonata.circuit"};
    if (std::equal(values.begin() + 1, values.end(), values.begin())) {
        value.random.location = values.front();
    } else {
        value.listed = std::move(values);
    }
    return value;
}

SonataCircuit::SonataCircuit(const sonata::CircuitConfig& config, Settings& settings)
    : config_(config), settings_(settings) {
    for (const bool are_nodes : {true, false}) {
        for (const sonata::Files& entry : are_nodes ? config.nodes : config.edges) {
            files.insert({entry.items, entry.types.value_or(entry.items)});
            for (const sonata::Population& population :
                 sonata::Population::all_in(entry, are_nodes ? "node" : "edge")) {
                are_nodes ? add_nodes(population) : add_edges(population);
            }
        }
    }
}

void SonataCircuit::add_nodes(const sonata::Population& nodes) {
    require_new_name(nodes, settings_.populations);
    if (nodes.size() == 0) {
        ignored.insert("the empty population " + nodes.name());
        return;
    }
    const Chunk all(nodes, 0, nodes.size());
    PopulationSettings population;
    population.size = std::int64_t(nodes.size());
    population.is_of_circuit = true;
    const std::vector<std::size_t> order = number_neurons(nodes, all, population);
    population.neuron.model = Model::spike_source;
    if (!are_virtual(nodes, all)) {
        population.neuron = neuron_of(nodes, all, order);
    }
    population.neuron.path = "model.sonata.circuit";
    population.neuron.is_sound = true;
    population.positions = positions_of(all, order);
    settings_.populations.push_back({nodes.name(), std::move(population)});
}

std::vector<const sonata::Parameters*> SonataCircuit::parameter_files(const Chunk& all,
                                                                      const ReceptorSettings& receptor) {
    std::vector<const sonata::Parameters*> of_nodes;
    for (const std::string& name : all.texts("dynamics_params")) {
        const auto [known, is_new] = parameters_.try_emplace(name);
        if (is_new && !name.empty()) {
            known->second = sonata::read_parameters(*files.insert(config_.neuron_models / name).first);
            check_parameters(config_.neuron_models / name, known->second, receptor);
        }
        of_nodes.push_back(&known->second);
    }
    return of_nodes;
}

Neuron SonataCircuit::neuron_of(const sonata::Population& nodes, const Chunk& all,
                                const std::vector<std::size_t>& order) {
    const ReceptorSettings receptor{receptor_type(nodes, all), {}};
    Neuron neuron;
    neuron.receptors = {{"exc", receptor}, {"inh", receptor}};
    const std::vector<const sonata::Parameters*> of_nodes = parameter_files(all, receptor);
    const std::vector<std::string> in_groups = nodes.names_in("dynamics_params");
    std::set<std::string> unused(in_groups.begin(), in_groups.end());
    for (const sonata::Parameters* file : std::set(of_nodes.begin(), of_nodes.end())) {
        std::for_each(file->numbers.begin(), file->numbers.end(),
                      [&](const auto& entry) { unused.insert(entry.first); });
        std::for_each(file->others.begin(), file->others.end(),
                      [&](const auto& name) { ignored.insert("the parameter " + name); });
    }
    for (const NestParameter& parameter : nest_parameters(receptor)) {
        std::vector<double> values = all.numbers(std::string("dynamics_params/") + parameter.name);
        for (std::size_t row = 0; row < values.size(); ++row) {
            const auto& numbers = of_nodes[row]->numbers;
            const auto given = numbers.find(parameter.name);
            values[row] = !std::isnan(values[row]) ? values[row]
                          : given != numbers.end() ? given->second
                                                   : parameter.fallback;
        }
        (parameter.receptor < 0 ? neuron.values : neuron.receptors[parameter.receptor].value.values)[parameter.key] =
            circuit_value(in_order(values, order), parameter.nest_unit, parameter.unit, parameter.range);
        unused.erase(parameter.name);
    }
    std::for_each(unused.begin(), unused.end(), [&](const auto& name) { ignored.insert("the parameter " + name); });
    return neuron;
}

void SonataCircuit::add_edges(const sonata::Population& edges) {
    require_new_name(edges, settings_.projections);
    const auto end_at = [&](const char* dataset) {
        const int place = place_of(edges.nodes_of(dataset), settings_.populations);
        if (place < 0) {
            edges.refuse(fmt::format("the circuit has no nodes called {}", in_quotes(edges.nodes_of(dataset))));
        }
        return place;
    };
    ProjectionSettings projection;
    projection.from = end_at("source_node_id");
    projection.to.populations = {end_at("target_node_id")};
    projection.rule.type = Rule::Type::sonata;
    projection.rule.edges = edges;
    const Neuron& target = settings_.population(projection.to.populations[0]).neuron;
    projection.to.receptors = {target.is_source() ? -1 : excitatory};
    projection.to.unit = target.is_source() ? units::current : target.receptors[excitatory].value.unit();
    projection.to.has_conductance = projection.to.unit == units::conductance;
    static const std::set<std::string> known{"edge_type_id", "population",     "source_query",
                                             "target_query", "model_template", "dynamics_params",
                                             "syn_weight",   "nsyns",          "delay"};
    for (const std::string& column : edges.type_columns()) {
        if (!known.contains(column)) {
            ignored.insert("the edges' " + column);
        }
    }
    for (const std::string& name : edges.of_types("dynamics_params")) {
        if (const auto file = config_.synapse_models / name; std::filesystem::exists(file)) {
            if (const auto given = sonata::read_parameters(file); !given.numbers.empty() || !given.others.empty()) {
                ignored.insert("the synapses' parameters in " + name);
            }
        }
    }
    settings_.projections.push_back({edges.name(), std::move(projection)});
}

void SonataCircuit::add_input(const sonata::SpikeInput& input) {
    const int place = place_of(input.population, settings_.populations);
    if (place < 0) {
        refuse_file(input.file,
                    fmt::format("its node_set {} is not in a node_sets_file, nor one of the populations {}",
                                in_quotes(input.population), joined(names_in(settings_.populations), ", ")));
    }
    Neuron& neuron = settings_.populations[place].value.neuron;
    if (!neuron.is_source()) {
        refuse_file(input.file,
                    fmt::format("spikes are given to {}, whose nodes are not virtual", in_quotes(input.population)));
    }
    if (!std::filesystem::is_regular_file(input.file)) {
        refuse_file(input.file, "there is no such file");
    }
    neuron.trains.sonata_inputs.push_back(input.file);
    files.insert(input.file);
}

} // namespace lockstep::neurons
