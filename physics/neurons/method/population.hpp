#pragma once

#include "engine/compute/register_code.hpp"
#include "engine/compute/vector3.hpp"
#include "physics/neurons/method/counting.hpp"

/// The neurons of a network, as the step reads them.
namespace lockstep::neurons {

enum class Model : std::uint8_t { lif, adex, izhikevich, hodgkin_huxley, custom, spike_source, poisson_source };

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

using Point = Vector3<double>;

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

} // namespace lockstep::neurons
