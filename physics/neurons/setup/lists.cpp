#include "engine/input/numbers.hpp"
#include "engine/input/table.hpp"
#include "engine/scenario/text.hpp"
#include "engine/scenario/units.hpp"
#include "physics/neurons/keys/sonata_circuit.hpp"
#include "physics/neurons/setup/setup.hpp"
#include "physics/neurons/setup/wiring/synapse_jobs.hpp"

#include <fmt/core.h>
#include <numeric>

namespace lockstep::neurons {
namespace {

/// Checks the synapses of a file one by one, and adds them to a list. An InputError gives the cause alone.
class ListWriter {
public:
    ListWriter(const PathwaySetup& pathway, const Setup& setup)
        : setup_(setup), projection_(setup.projection_of(pathway)), source_(setup.settings.populations[pathway.source]),
          target_(setup.settings.populations[pathway.target]), weights_(weight_range(projection_)) {}

    void add_pair(double source, double target) {
        list_.pairs.push_back(
            pair_key(neuron_in(source_, source), neuron_in(target_, target), bits_for(target_.value.size)));
    }

    void add_weight(double weight) {
        try {
            require_usable(weight, weights_, projection_.to.unit);
        } catch (const InputError& error) {
            throw InputError(std::string("the weight ") + error.what());
        }
        list_.weights.push_back(weight);
    }

    void add_delay(double delay) {
        if (const double steps = rounded_steps(delay, setup_.step); !(steps >= 1 && steps <= longest_possible_delay)) {
            throw InputError(fmt::format("the delay is {}, but must round to between 1 and {} steps of {}",
                                         readable(delay, units::time), longest_possible_delay,
                                         readable(setup_.step, units::time)));
        }
        list_.delays.push_back(delay);
    }

    /// Synapses of one pair are ordered by their values, so that the order of the file plays no part.
    SynapseList sorted() && {
        const auto value = [](const std::vector<double>& values, std::size_t index) {
            return values.empty() ? 0 : values[index];
        };
        std::vector<std::size_t> order(list_.pairs.size());
        std::iota(order.begin(), order.end(), 0);
        std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
            return list_.pairs[a] != list_.pairs[b] ? list_.pairs[a] < list_.pairs[b]
                                                    : std::pair(value(list_.delays, a), value(list_.weights, a)) <
                                                          std::pair(value(list_.delays, b), value(list_.weights, b));
        });
        const auto rearrange = [&](auto& values) {
            const auto before = values;
            std::transform(order.begin(), order.begin() + values.size(), values.begin(),
                           [&](std::size_t index) { return before[index]; });
        };
        rearrange(list_.pairs);
        rearrange(list_.weights);
        rearrange(list_.delays);
        return std::move(list_);
    }

private:
    static std::int32_t neuron_in(const Named<PopulationSettings>& population, double id) {
        const std::int32_t neuron = population.value.neuron_with_id(id);
        if (neuron < 0) {
            throw InputError(fmt::format("none of the {} neurons of {} has the id {}", population.value.size,
                                         in_quotes(population.name), id));
        }
        return neuron;
    }

    const Setup& setup_;
    const ProjectionSettings& projection_;
    const Named<PopulationSettings>& source_;
    const Named<PopulationSettings>& target_;
    Range weights_;
    SynapseList list_;
};

/// A misspelt column would leave the key's value in force unseen, so one that could be meant as this is refused.
std::vector<double> optional_column(const Table& table, const std::string& name, const std::string& unit) {
    if (table.has_column(name)) {
        return electrical_values(table, table.find_column(name), unit);
    }
    for (const Table::Column& other : table.unread) {
        if (is_near(other.name, name) || other.name.find(name) != std::string::npos ||
            other.name == name.substr(0, 1) || (!other.unit.empty() && is_convertible(other.unit, unit))) {
            refuse_file(table.file, fmt::format("there is no column {}, and the column {} may be meant as that", name,
                                                in_quotes(other.name)));
        }
    }
    return {};
}

SynapseList read_list(const PathwaySetup& pathway, const Setup& setup) {
    const ProjectionSettings& projection = setup.projection_of(pathway);
    const Table table = read_columns(projection.rule.file.path, {"source", "target", "weight", "delay"});
    if (table.lines.empty()) {
        return {};
    }
    const std::vector<double> sources = table.values_in(table.find_column("source"), units::none);
    const std::vector<double> targets = table.values_in(table.find_column("target"), units::none);
    const std::vector<double> weights = optional_column(table, "weight", projection.to.unit);
    const std::vector<double> delays = optional_column(table, "delay", units::time);
    ListWriter writer(pathway, setup);
    for (std::size_t row = 0; row < sources.size(); ++row) {
        try {
            writer.add_pair(sources[row], targets[row]);
            weights.empty() ? void() : writer.add_weight(weights[row]);
            delays.empty() ? void() : writer.add_delay(delays[row]);
        } catch (const InputError& error) {
            refuse_line(table.file, table.lines[row], error.what());
        }
    }
    return std::move(writer).sorted();
}

/// Adds a chunk of edges to the lists of the two receptors.
void read_edges(const ProjectionSettings& projection, std::size_t first, std::size_t count,
                std::array<ListWriter, 2>& writers) {
    const sonata::Population& edges = *projection.rule.edges;
    const sonata::Population::Chunk chunk(edges, first, count);
    const std::string& unit = projection.to.unit;
    const Conversion to_weight((unit == units::voltage ? "m" : unit == units::current ? "p" : "n") + unit, unit);
    const Conversion to_delay("ms", units::time);
    const auto sources = chunk.column("source_node_id");
    const auto targets = chunk.column("target_node_id");
    const auto models = chunk.texts("model_template");
    const auto weights = chunk.numbers("syn_weight");
    const auto counts = chunk.numbers("nsyns");
    const auto delays = chunk.numbers("delay");
    for (std::size_t edge = 0; edge < count; ++edge) {
        try {
            if (!models[edge].empty() && models[edge] != "static_synapse" && models[edge] != "nest:static_synapse") {
                throw InputError(
                    fmt::format("the model {} is not known; edges are static_synapse", in_quotes(models[edge])));
            }
            if (std::isnan(weights[edge])) {
                throw InputError("there is no syn_weight");
            }
            const double weight = to_weight(weights[edge] * (std::isnan(counts[edge]) ? 1 : counts[edge]));
            ListWriter& writer = writers[weight < 0 ? inhibitory : excitatory];
            writer.add_pair(sources[edge], targets[edge]);
            writer.add_weight(projection.to.has_conductance ? std::abs(weight) : weight);
            writer.add_delay(to_delay(std::isnan(delays[edge]) ? 1 : delays[edge]));
        } catch (const InputError& error) {
            edges.refuse(fmt::format("edge {}: {}", first + edge, error.what()));
        }
    }
}

} // namespace

std::vector<PathwaySetup> with_lists(const PathwaySetup& pathway, const Setup& setup) {
    constexpr std::size_t chunk_size = 1 << 18;
    const ProjectionSettings& projection = setup.projection_of(pathway);
    std::vector<PathwaySetup> pathways(projection.rule.edges ? 2 : 1, pathway);
    if (!projection.rule.edges) {
        pathways[0].list = read_list(pathway, setup);
        return pathways;
    }
    std::array writers{ListWriter(pathway, setup), ListWriter(pathway, setup)};
    for (std::size_t first = 0; first < projection.rule.edges->size(); first += chunk_size) {
        read_edges(projection, first, std::min(chunk_size, projection.rule.edges->size() - first), writers);
    }
    for (const int receptor : {excitatory, inhibitory}) {
        pathways[receptor].receptor = pathway.receptor < 0 ? -1 : receptor;
        pathways[receptor].list = std::move(writers[receptor]).sorted();
    }
    return pathways;
}

} // namespace lockstep::neurons
