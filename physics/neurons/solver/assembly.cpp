#include "physics/neurons/solver/assembly.hpp"

#include "engine/compute/reals.hpp"
#include "physics/neurons/method/receptors.hpp"
#include "physics/neurons/solver/synapse_tables.hpp"

#include <cstring>
#include <numeric>

namespace lockstep::neurons {
namespace {

/// Lays tables end to end in one block of the back end.
class TableBlock {
public:
    template <class T, class Pointer>
    void add(const std::vector<T>& table, Pointer& pointer) {
        constexpr std::size_t alignment = 64;
        const std::size_t offset = bytes_.size();
        const auto added = std::as_bytes(std::span(table));
        bytes_.insert(bytes_.end(), added.begin(), added.end());
        bytes_.resize(maths::parts_to_cover(bytes_.size(), alignment) * alignment);
        pointers_.emplace_back(
            [&pointer, offset](const std::byte* block) { pointer = reinterpret_cast<Pointer>(block + offset); });
    }

    void upload(AnyBackend& backend, Network& network) const {
        const std::byte* block = array_of<std::byte>(backend, bytes_);
        network.block = block;
        network.block_bytes = int(bytes_.size());
        for (const auto& point_into : pointers_) {
            point_into(block);
        }
    }

private:
    std::vector<std::byte> bytes_;
    std::vector<std::function<void(const std::byte*)>> pointers_;
};

/// Appends what `add` appends to a table, and returns where that lies.
template <class T, class Add>
Part appended(std::vector<T>& table, const Add& add) {
    const auto first = int(table.size());
    add();
    return {first, int(table.size()) - first};
}

class Assembler {
public:
    Assembler(const Setup& setup, Stepper& stepper)
        : setup_(setup), stepper_(stepper), precision_(setup.run.precision), places_(setup, stepper) {}

    Assembly assemble() && {
        for (const PathwaySetup& pathway : setup_.pathways) {
            made_.pathways.push_back(wire(pathway, {setup_, stepper_, places_}));
        }
        list_probes();
        for (std::size_t place = 0; place < setup_.populations.size(); ++place) {
            add_population(int(place));
        }
        const SynapseTables synapses = tabulate_synapses(setup_, stepper_, made_);
        describe_network(synapses);
        upload_tables(synapses);
        return std::move(made_);
    }

private:
    void* allocate_reals(std::size_t count) { return lockstep::allocate_reals(stepper_, precision_, count); }

    /// Returns the place of the first.
    int add_parameters(const std::vector<Column>& columns) {
        const auto first = int(varied_parameters_.size());
        for (const Column& column : columns) {
            void* values = column.varies() ? allocate_reals(column.values.size()) : nullptr;
            if (column.varies()) {
                upload_reals(stepper_, precision_, values, 0, column.values);
                made_.network.features |= feature::varied_parameters;
            }
            varied_parameters_.push_back(values);
            shared_parameters_.insert(shared_parameters_.end(), stepper_.block_width(), column[0]);
        }
        return first;
    }

    bytecode::Program add_formula(const std::optional<Formula>& formula) {
        made_.network.features |= formula ? feature::formulas : 0U;
        return formula ? program_on(stepper_, *formula) : bytecode::Program();
    }

    /// Those onto one receptor, or with -1 the currents.
    Part add_inputs(int population, int receptor) {
        return appended(inputs_, [&] {
            for (const InputSetup& given : setup_.inputs) {
                if (given.population == population && given.receptor == receptor) {
                    Input& input = inputs_.emplace_back(given.input);
                    input.parameters = add_parameters(given.parameters);
                    input.formula = add_formula(given.formula);
                    input.thresholds = {int(thresholds_.size()), int(given.thresholds.size())};
                    thresholds_.insert(thresholds_.end(), given.thresholds.begin(), given.thresholds.end());
                }
            }
        });
    }

    void add_receptor(int population, int place) {
        ReceptorSetup site = setup_.populations[population].receptors[place];
        site.parameters[receptor::quantum] = make_ring(population, place, site.receptor, setup_, stepper_, made_);
        site.receptor.parameters = add_parameters(site.parameters);
        site.receptor.poisson_inputs = add_inputs(population, place);
        made_.receptors.push_back(site.receptor);
    }

    void allocate_state(const PopulationSetup& given, Population& population) {
        population.state = allocate_reals(given.start.size() * population.stride);
        population.refractory = stepper_.allocate<std::int32_t>(given.start.empty() ? 0 : population.size);
        population.tallies = stepper_.allocate<Tally>(population.size);
        for (std::size_t row = 0; row < given.start.size(); ++row) {
            if (const Column& start = given.start[row]; start.varies() || start[0] != 0) {
                upload_reals(stepper_, precision_, population.state, row * population.stride,
                             start.varies() ? start.values : std::vector(population.size, start[0]));
            }
        }
    }

    void add_population(int place) {
        constexpr std::array<unsigned, 7> features{0, feature::adex, feature::izhikevich, feature::hodgkin_huxley,
                                                   feature::custom};
        const PopulationSetup& given = setup_.populations[place];
        Population population = given.population;
        made_.network.features |= features.at(std::size_t(population.model));
        allocate_state(given, population);
        population.parameters = add_parameters(given.parameters);
        population.currents = add_inputs(place, -1);
        population.receptors = appended(made_.receptors, [&] {
            for (std::size_t receptor = 0; receptor < given.receptors.size(); ++receptor) {
                add_receptor(place, int(receptor));
            }
        });
        population.probes = appended(probes_, [&] { add_probes(place); });
        population.train_starts = array_of<std::int64_t>(stepper_, given.train_starts);
        population.trains = array_of<Step>(stepper_, given.trains);
        population.rate = add_formula(given.rate);
        population.positions = given.rate && setup_.settings.population(place).positions ? places_.of(place) : nullptr;
        if (given.equations) {
            population.equations = int(equations_.size());
            equations_.push_back(given.equations->equations);
            equations_.back().code = array_of<bytecode::Assignment>(stepper_, given.equations->code);
        }
        made_.populations.push_back(population);
    }

    void list_probes() {
        for (const auto& [name, probe] : setup_.settings.probes) {
            const auto variables = variables_of(setup_.settings.population(probe.population).neuron);
            for (const std::string& wanted : probe.variables) {
                const StateVariable& variable = variables[place_of(wanted, variables)].value;
                made_.probed.push_back({probe.population, {int(probe.index), variable.row}, variable.per_unit});
            }
        }
    }

    void add_probes(int population) {
        std::multimap<int, ProbedVariable*> by_neuron;
        for (ProbedVariable& probed : made_.probed) {
            if (probed.population == population) {
                by_neuron.emplace(probed.probe.neuron, &probed);
            }
        }
        for (const auto& [neuron, probed] : by_neuron) {
            probed->column = int(probes_.size());
            probes_.push_back(probed->probe);
        }
    }

    [[nodiscard]] std::int64_t most_spikes_in(int steps) const {
        return std::accumulate(setup_.populations.begin(), setup_.populations.end(), std::int64_t(0),
                               [&](std::int64_t sum, const PopulationSetup& cells) {
                                   return sum + cells.population.size * cells.most_spikes_in(steps);
                               });
    }

    /// There is room for every spike that an epoch can have, so a large network may have shorter epochs.
    void describe_network(const SynapseTables& synapses) {
        Network& network = made_.network;
        network.step = setup_.step;
        network.analysis_from = setup_.analysis_from;
        network.population_count = int(made_.populations.size());
        network.probe_count = int(probes_.size());
        network.tiles = made_.populations.back().first_tile + made_.populations.back().stride / 32;
        network.features |= made_.dynamics.empty() ? 0U : feature::dynamic_synapses;
        for (const Population& population : made_.populations) {
            network.most_pieces = std::max(network.most_pieces, population.pieces.count);
        }
        const std::int64_t room = std::max<std::int64_t>(most_spikes_in(1), 1 << 24);
        network.epoch = synapses.shortest_delay;
        while (most_spikes_in(network.epoch) > room) {
            --network.epoch;
        }
        made_.most_spikes_in_epoch = most_spikes_in(network.epoch);
    }

    void upload_tables(const SynapseTables& synapses) {
        Network& network = made_.network;
        TableBlock block;
        block.add(made_.populations, network.populations);
        block.add(made_.receptors, network.receptors);
        block.add(inputs_, network.inputs);
        block.add(thresholds_, network.thresholds);
        block.add(equations_, network.equations);
        block.add(synapses.pathways, network.pathways);
        block.add(synapses.pieces, network.pieces);
        block.add(made_.dynamics, network.dynamics);
        block.add(synapses.memories, network.memories);
        block.add(probes_, network.probes);
        block.add(varied_parameters_, network.varied_parameters);
        with_real(precision_, [&]<class Real>(Real) {
            block.add(std::vector<Real>(shared_parameters_.begin(), shared_parameters_.end()),
                      network.shared_parameters);
        });
        block.upload(stepper_, network);
    }

    const Setup& setup_;
    Stepper& stepper_;
    Precision precision_;
    PlacesOnBackend places_;
    Assembly made_;
    std::vector<Input> inputs_;
    std::vector<std::uint32_t> thresholds_;
    std::vector<Equations> equations_;
    std::vector<Probe> probes_;
    std::vector<double> shared_parameters_;
    std::vector<const void*> varied_parameters_;
};

} // namespace

Assembly assemble(const Setup& setup, Stepper& stepper) {
    return Assembler(setup, stepper).assemble();
}

} // namespace lockstep::neurons
