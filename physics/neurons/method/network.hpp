#pragma once

#include "engine/compute/register_code.hpp"

/// A network as the step reads it: small tables that point to the arrays of a back end. An array of `void` holds
/// numbers of the run's precision, so that the host's code is the same for both.
namespace lockstep::neurons {

/// Steps are counted from 1, and step k ends at k h.
using Step = std::int32_t;
inline constexpr Step last_possible_step = 2'000'000'000;

/// No spike acts sooner than the shortest delay, so for that long each neuron runs by itself. That is an epoch.
inline constexpr int longest_epoch = 32;

/// The integer in which arriving weights are summed, so that their order plays no part.
template <class Real>
using Quanta = std::conditional_t<std::is_same_v<Real, float>, std::int32_t, std::int64_t>;

/// Consecutive entries of a table.
struct Part {
    int first = 0;
    int count = 0;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE int end() const { return first + count; }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool holds(int entry) const { return entry >= first && entry < end(); }
};

enum class Model : std::uint8_t { lif, adex, izhikevich, hodgkin_huxley, custom, spike_source, poisson_source };

/// What a kernel may have to do beside `lif` neurons, sources, constant inputs and static synapses. One that is built
/// for less is faster.
namespace feature {
enum : unsigned {
    adex = 1,
    izhikevich = 2,
    hodgkin_huxley = 4,
    custom = 8,
    varied_parameters = 16,
    formulas = 32,
    dynamic_synapses = 64,
    all = 127,
};
} // namespace feature

struct Receptor {
    enum class Kinetics : std::uint8_t { delta, exponential, two_stage };

    Kinetics kinetics = Kinetics::delta;
    bool is_conductance = false;
    int parameters = 0; ///< its first, in the network's table
    int row = 0;        ///< of y in the population's state; x follows it
    Part poisson_inputs;
    std::uint32_t slot_mask = 0;
    void* ring = nullptr; ///< quanta by [step & slot_mask][neuron]; none if no synapse ends here
};

struct Input {
    enum class Type : std::uint8_t { current, noise, poisson };

    Type type = Type::current;
    Step first_step = 1;
    Step last_step = 0;
    Step interval = 1;    ///< of noise
    int parameters = 0;   ///< its first, in the network's table
    Part thresholds;      ///< of a Poisson number: it is `least_count`, and 1 more for each that a random word reaches
    int least_count = -1; ///< negative if there is no such table
    std::uint64_t key = 0;
    double scale = 1;          ///< from `formula` to the mean of the Poisson number
    bytecode::Program formula; ///< of t
};

/// Where the registers of a `custom` neuron lie. The state comes first, with v at its head.
struct RegisterLayout {
    int variables = 0;
    int constants = 0;
    int definitions = 0;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE int current() const { return variables; }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE int time() const { return variables + 1; }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE int constant(int index) const { return variables + 2 + index; }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE int definition(int index) const { return constant(constants) + index; }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE int result(int index) const { return definition(definitions) + index; }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE int start(int index) const { return result(variables) + index; }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE int sum(int index) const { return start(variables) + index; }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE int first_free() const { return sum(variables); }
};

inline constexpr int most_variables = 32;
inline constexpr int most_registers = 320;

/// The three programs of a `custom` neuron. Each leaves its values in the registers `result`.
enum class Routine : std::uint8_t { rates, condition, reset };

struct Equations {
    RegisterLayout layout;
    std::uint32_t held = 0; ///< a bit for each variable that stands still while refractory
    bool has_reset = false;
    std::array<Part, 3> routines{};
    const bytecode::Assignment* code = nullptr;
};

/// What the statistics need of one neuron's spikes. A step of 0 is none.
struct alignas(16) Tally {
    std::int32_t count;
    Step first;
    Step last;
    std::uint32_t sum_of_steps;
    std::int32_t analysed_count; ///< of those after `analysis.from`, as is the rest
    Step analysed_first;
    std::int64_t sum_of_squared_intervals;
};

struct Point {
    double x = 0;
    double y = 0;
    double z = 0;
};

struct Population {
    Model model = Model::lif;
    bool has_conductance = false;
    bool by_runge_kutta = false; ///< of `izhikevich`
    bool traub_kinetics = false;
    bool rate_is_common = false; ///< to all neurons of a `poisson_source`
    int first = 0;               ///< the number of its first neuron in the network
    int size = 0;
    Part own;           ///< the neurons that this rank advances, and whose synapses it has
    int stride = 0;     ///< between the rows of its state and its rings; a multiple of 32
    int first_tile = 0; ///< counting the tiles of 32 neurons of all populations
    int substeps = 1;
    int parameters = 0; ///< its first, in the network's table
    int equations = 0;
    Part receptors;
    Part currents; ///< of the inputs
    Part probes;
    Part pathways; ///< that start here
    Part pieces;   ///< of those
    Part memories; ///< the histories that its spikes enter
    void* state = nullptr;
    std::int32_t* refractory = nullptr; ///< steps that are left
    Tally* tallies = nullptr;

    // Of sources.
    const std::int64_t* train_starts = nullptr;
    const Step* trains = nullptr;
    std::uint64_t key = 0;
    bytecode::Program rate; ///< of i, n, x, y, z and t
    const Point* positions = nullptr;
};

/// The synapses from one population onto one receptor of another, in rows by source. A row is sorted by target.
struct Pathway {
    const std::int64_t* row_starts = nullptr;
    std::uint32_t* words = nullptr; ///< the target in the low bits, and above them the delay less `base_delay`
    std::int32_t* delays = nullptr; ///< in its place, where the word has too little room
    void* weights = nullptr;        ///< none if all are `weight`
    double weight = 0;
    double quanta_per_weight = 0;
    void* ring = nullptr; ///< of the receptor; none if the target is a source
    std::uint32_t slot_mask = 0;
    int stride = 0;
    int target_bits = 0;
    Step base_delay = 0;
    int target = 0;    ///< the population
    int dynamics = -1; ///< negative if the synapses are static

    [[nodiscard]] LOCKSTEP_HOST_DEVICE std::uint32_t target_in(std::uint32_t word) const {
        return word & ((1U << target_bits) - 1);
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Step delay_of(std::int64_t synapse, std::uint32_t word) const {
        return delays != nullptr ? delays[synapse] : base_delay + Step(word >> target_bits);
    }
};

/// A share of each row of a pathway, so that many warps can work on one spike.
struct Piece {
    int pathway = 0;
    std::int16_t number = 0;
    std::int16_t count = 1;
};

/// The latest spikes of each neuron of a population, in a ring, with the traces that they left.
struct History {
    void* events = nullptr;
    std::int32_t* counts = nullptr;
    int depth = 0; ///< a power of two
    int burst = 0; ///< the most that an epoch can add
};

/// Rates of decay are per step.
struct Stdp {
    double pre_decay = 0;
    double post_decay = 0;
    double triplet_decay = 0;
    double a_plus = 0;
    double a_minus = 0;
    double a_triplet = 0;
    double mu_plus = 0;
    double mu_minus = 0;
    double w_max = 0;
};

struct ShortTerm {
    double u = 1;
    double recovery = 0;
    double facilitation_decay = 0; ///< 0 if there is no facilitation
};

struct Dynamics {
    bool has_stdp = false;
    bool has_short_term = false;
    Step longest_delay = 0;
    Stdp stdp;
    ShortTerm short_term;
    History pre;
    History post;
};

/// One side of one pathway's dynamics.
struct SpikeMemory {
    int dynamics = 0;
    bool is_post = false;
};

/// A row of the state of one neuron. Those of a population are sorted by neuron.
struct Probe {
    int neuron = 0;
    int row = 0;
};

struct Network {
    double step = 0;
    Step analysis_from = 0;
    int epoch = 1;
    int population_count = 0;
    int probe_count = 0;
    int tiles = 0;
    int most_pieces = 0; ///< of any population
    unsigned features = 0;

    // The tables lie together in one block, so that a kernel can take them into shared memory.
    const void* block = nullptr;
    int block_bytes = 0;
    const Population* populations = nullptr;
    const Receptor* receptors = nullptr;
    const Input* inputs = nullptr;
    const std::uint32_t* thresholds = nullptr;
    const Equations* equations = nullptr;
    const Pathway* pathways = nullptr;
    const Piece* pieces = nullptr;
    const Dynamics* dynamics = nullptr;
    const SpikeMemory* memories = nullptr;
    const Probe* probes = nullptr;
    const void* shared_parameters = nullptr;        ///< each repeated for the lanes of a block
    const void* const* varied_parameters = nullptr; ///< for each, its values by neuron if they differ

    /// The last population whose `first`, or `first_tile`, is at most `number`.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE const Population& population_at(int Population::*start, int number) const {
        int found = 0;
        for (int left = population_count; left > 1;) {
            const int half = left / 2;
            found += populations[found + half].*start <= number ? half : 0;
            left -= half;
        }
        return populations[found];
    }
};

/// Ordered by step and then by neuron.
struct Spike {
    std::uint64_t bits;

    /// `opens_epoch` marks a neuron's first spike of an epoch.
    static LOCKSTEP_HOST_DEVICE Spike of(Step step, int neuron, bool opens_epoch = false) {
        return {std::uint64_t(step) << 32 | std::uint32_t(neuron) << 1 | (opens_epoch ? 1U : 0U)};
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Step step() const { return Step(bits >> 32); }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE int neuron() const { return int(std::uint32_t(bits) >> 1); }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool opens_epoch() const { return (bits & 1) != 0; }
};

/// The steps that are asked for at one time.
struct Batch {
    Step first = 1;
    Step last = 0;
    Step caught_up = 0;           ///< every plastic weight has felt the spikes that arrived by this step
    std::int64_t most_spikes = 0; ///< it ends with the epoch that passes this
    void* samples = nullptr;      ///< by [step - first][probe]
};

} // namespace lockstep::neurons
