#pragma once

#include "engine/input/sonata_tables.hpp"
#include "engine/input/table.hpp"
#include "engine/scenario/collections.hpp"
#include "engine/scenario/input_file.hpp"
#include "physics/neurons/method/network.hpp"

/// The keys under `model`, in SI. A population, a receptor or a variable is known by its place, which is -1 where the
/// scenario has a mistake.
namespace lockstep::neurons {

/// A parameter or a start value, which may differ from neuron to neuron.
struct NeuronValue {
    RandomValue random; ///< or constant, unless one of the next is there
    std::optional<Formula> formula;
    std::optional<std::vector<double>> listed;
    std::string unit;
    Range range;
    std::string path; ///< of its key
};

using NeuronValues = std::map<std::string, NeuronValue>;

struct ReceptorSettings {
    enum class Type : std::uint8_t {
        delta,
        current_exp,
        current_alpha,
        current_beta,
        conductance_exp,
        conductance_alpha,
        conductance_beta,
    };

    Type type = Type::delta;
    NeuronValues values;

    [[nodiscard]] bool is_conductance() const { return type >= Type::conductance_exp; }

    [[nodiscard]] Receptor::Kinetics kinetics() const {
        return type == Type::delta                                          ? Receptor::Kinetics::delta
               : type == Type::current_exp || type == Type::conductance_exp ? Receptor::Kinetics::exponential
                                                                            : Receptor::Kinetics::two_stage;
    }

    /// Of its weights, and of y.
    [[nodiscard]] const char* unit() const { return type == Type::delta ? "V" : is_conductance() ? "S" : "A"; }
};

/// The variables of its formulas are numbered as `RegisterLayout` has them.
struct CustomSettings {
    std::vector<Named<NeuronValue>> constants;
    std::vector<Named<NeuronValue>> state; ///< with v first
    std::vector<Named<Formula>> definitions;
    std::map<int, Formula> rates;
    std::optional<Formula> spike;
    std::map<int, Formula> resets;
    std::vector<int> held;
};

struct SpikeTrains {
    std::optional<std::vector<std::vector<double>>> times;
    std::optional<InputFile> file;
    std::optional<std::string> population; ///< of the file
    std::vector<std::filesystem::path> sonata_inputs;
};

struct Neuron {
    Model model = Model::lif;
    NeuronValues values;
    std::vector<Named<ReceptorSettings>> receptors;
    bool by_runge_kutta = false;
    bool traub_kinetics = false;
    std::optional<std::int64_t> substeps;
    CustomSettings custom;
    SpikeTrains trains;
    std::string path; ///< where it is written
    bool is_sound = false;

    [[nodiscard]] bool is_source() const { return model == Model::spike_source || model == Model::poisson_source; }
};

struct Positions {
    std::optional<std::vector<std::int64_t>> grid;
    std::optional<double> spacing;
    std::optional<std::array<Point, 2>> box;
    std::optional<InputFile> file;
    std::vector<Point> listed;
};

struct PopulationSettings {
    std::int64_t size = 0;
    Neuron neuron;
    NeuronValues initial;
    std::optional<Positions> positions;
    std::vector<std::int32_t> node_ids; ///< rising, of a circuit's population whose ids are not 0, 1, 2, ...
    bool is_of_circuit = false;

    /// The neuron with this id in a file, or -1.
    [[nodiscard]] std::int32_t neuron_with_id(double id) const;
};

struct Rule {
    enum class Type : std::uint8_t {
        one_to_one,
        all_to_all,
        bernoulli,
        fixed_indegree,
        fixed_outdegree,
        fixed_total_number,
        list,
        sonata,
    };

    Type type = Type::one_to_one;
    Formula chance; ///< of the distance
    std::int64_t count = 0;
    std::optional<double> max_distance;
    bool autapses = true;
    bool multapses = true;
    InputFile file;
    std::optional<sonata::Population> edges;

    [[nodiscard]] bool goes_by_distance() const { return max_distance || chance.uses_variable(0); }
};

struct SynapseValue {
    RandomValue random; ///< or constant, unless there is a formula
    std::optional<Formula> formula;

    [[nodiscard]] bool is_constant() const { return !formula && !random.is_random(); }
};

struct StdpSettings {
    double tau_plus = 0;
    double tau_minus = 0;
    std::optional<double> tau_triplet;
    Stdp rule; ///< without its rates of decay
};

struct ShortTermSettings {
    double u = 0;
    double tau_rec = 0;
    double tau_fac = 0;
};

/// The populations that a projection or an input ends on, and the receptor of each. A source has none.
struct Targets {
    std::vector<int> populations;
    std::optional<std::string> receptor_name;
    std::vector<int> receptors;
    std::string unit; ///< of a weight; empty if it is not known
    bool has_conductance = false;
};

struct ProjectionSettings {
    int from = -1;
    Targets to;
    Rule rule;
    std::optional<SynapseValue> weight;
    std::optional<SynapseValue> delay;
    std::optional<StdpSettings> stdp;
    std::optional<ShortTermSettings> short_term;
};

struct InputSettings {
    Input::Type type = Input::Type::current;
    Targets to;
    double start = 0;
    std::optional<double> stop;
    Formula signal; ///< the amplitude or the rate, of t
    double mean = 0;
    double std = 0;
    double interval = 0;
    double count = 1;
    double weight = 0;
};

struct ProbeSettings {
    int population = -1;
    std::int64_t index = 0;
    std::vector<std::string> variables;
};

struct Settings {
    std::vector<Named<Neuron>> neuron_types;
    std::vector<Named<PopulationSettings>> populations;
    std::vector<Named<ProjectionSettings>> projections;
    std::vector<Named<InputSettings>> inputs;
    std::vector<Named<ProbeSettings>> probes;
    std::vector<int> recorded; ///< the populations whose spikes are written
    double analysis_from = 0;

    [[nodiscard]] const PopulationSettings& population(int place) const { return populations[place].value; }
};

/// A column of a table in `unit`. It refuses a heading such as `[PA]` or `[MV]`, which capitals have made a huge unit.
std::vector<double> electrical_values(const Table& table, std::size_t column, const std::string& unit,
                                      const std::optional<std::string>& stated_unit = std::nullopt);

/// A row of a population's state that has a name.
struct StateVariable {
    int row = 0;
    std::string unit;
    Range range{};
    double per_unit = 1; ///< what is stored for 1 in SI
};

/// The variables of the model, and then each receptor that has a y.
std::vector<Named<StateVariable>> variables_of(const Neuron& neuron);

/// The row of each receptor's y, and last the number of rows.
std::vector<int> receptor_rows(const Neuron& neuron);

} // namespace lockstep::neurons
