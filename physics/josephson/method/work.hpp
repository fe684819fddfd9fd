#pragma once

#include "engine/compute/bytecode.hpp"
#include "engine/compute/random_value.hpp"
#include "engine/compute/ranks.hpp"
#include "physics/josephson/method/limits.hpp"

/// What the kernels are given, as plain structs. All is in normalised units, and times are counted in steps.
namespace lockstep::josephson {

inline constexpr int longest_block = 128; ///< steps between two looks at a trajectory
inline constexpr int flux_block = 32;     ///< since the legs of forward flux are short
inline constexpr int most_noise_sources = 6;
inline constexpr int most_random_phases = 8;
inline constexpr std::int64_t never = std::int64_t(1) << 56; ///< a step that no run reaches

/// Philox's counter is (step / 4 in two words, trajectory, 4096 point + 8 stage + source).
inline constexpr std::uint32_t streams_per_point = 4096;
inline constexpr std::uint32_t streams_per_stage = 8;
inline constexpr std::uint32_t source_of_start = 1;
inline constexpr std::uint32_t first_added_source = 2;

/// Consecutive entries of one of the run's lists.
struct Stretch {
    int first = 0;
    int count = 0;
};

struct Signal {
    enum class Shape : std::uint8_t { constant, sine, gaussian, packet, table, formula };

    Shape shape = Shape::constant;
    double amplitude = 0;
    double from = -maths::infinity;
    double to = maths::infinity;
    double origin = 0;        ///< of its own time: a pulse's centre, a table's delay, or a formula's first sample
    double rate = 0;          ///< turns a step; or, for a table or a formula, its own time a step
    double inverse_width = 1; ///< of a pulse, or of the mean interval of a table
    RandomValue phase{};      ///< in radians
    int phase_slot = -1;      ///< among the phases that a trajectory draws
    Stretch samples{};        ///< a table's rows, or a formula's values at each half step
    int first_time = 0;       ///< of a table's times
    Stretch program{};
    double last_time = 0; ///< at which a formula is asked
};

struct NoiseSource {
    bool is_levy = false;
    double deviation = 0; ///< of coloured noise
    double decay = 0;     ///< its share that is lost in a step
    double kick = 0;
    double index = 2;     ///< of Levy noise
    double log_scale = 0; ///< of its jump in a step
};

/// Trajectories that differ only in their random numbers: those of one scan point and one current, ramp node, or
/// side of a detection.
struct Ensemble {
    std::int64_t first_record = 0;
    std::int64_t size = 0;
    std::uint32_t stream = 0;
    std::uint32_t siblings = 1; ///< trajectory k has the number `k * siblings + sibling`
    std::uint32_t sibling = 0;

    Junction<double> junction{};
    double bias = 0;
    double ramp = 0;
    Stretch signals;
    Stretch noise;
    RandomValue start_phase;
    RandomValue start_velocity;

    std::int64_t end = never;
    double lower = -maths::infinity;
    double upper = maths::infinity;

    // A voltage stop.
    std::int64_t window = 0;
    double level_gain = 0; ///< the phase that a window gains at the stop's level
    bool stops_above = true;

    // An I-V curve.
    std::int64_t settle = 0;
    std::int64_t average = 0;
    Stretch currents; ///< in the order in which they are applied

    // Forward flux.
    Level<double> level{};
    double temperature = 0;
    int last_stage = 0;
};

/// The whole state of a trajectory that is under way.
struct Lane {
    std::int64_t record = 0;
    std::int64_t step = 0;
    std::int64_t mark = never; ///< the step at which its window or leg ends
    int ensemble = 0;
    int leg = 0;
    double winding = 0; ///< whole turns that are left out of `phase`
    double phase = 0;
    double velocity = 0;
    double force = 0;
    double origin = 0; ///< the phase at the last mark; in forward flux, the step at which its clock started
    std::array<double, most_noise_sources> coloured{};

    [[nodiscard]] LOCKSTEP_HOST_DEVICE double whole_phase() const { return maths::fma(winding, 2 * maths::pi, phase); }
};

/// In forward flux, `upper` is a success and `lower` a failure.
enum class Fate : std::uint8_t { open, upper, lower, censored };

/// How and when a trajectory ended, in one word. A new array of them is all open.
struct Record {
    std::int64_t word = 0;

    static LOCKSTEP_HOST_DEVICE Record of(Fate fate, std::int64_t steps) { return {4 * steps + int(fate)}; }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Fate fate() const { return Fate(word & 3); }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE std::int64_t steps() const { return word >> 2; }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool is_event() const { return fate() == Fate::upper || fate() == Fate::lower; }
};

/// The readings that a walker of forward flux leaves, and starts the next stage from.
enum WalkerReading : std::uint8_t { walker_phase, walker_velocity, walker_clock, walker_readings };

struct Counters {
    std::int64_t next = 0;     ///< place in the hand that the queue hands out
    std::int64_t live = 0;     ///< lanes that are under way
    std::int64_t steps = 0;    ///< useful ones
    std::int64_t diverged = 0; ///< trajectories
};

enum class Task : std::uint8_t { phase_stop, voltage_stop, iv, forward_flux };

/// One launch. Each slot goes on with a waiting lane, and takes trajectories from the queue as it comes free.
struct Work {
    Task task = Task::phase_stop;
    Features features{};
    PhiloxKey key{};
    int stage = 0;
    Hand hand{}; ///< of the trajectories. Only these have records and readings here
    std::int64_t queue_end = 0;

    int blocks = 0;
    int waiting = 0;   ///< lanes in `lanes`
    int refilling = 0; ///< slots that take from the queue

    const Ensemble* ensembles = nullptr;
    int ensemble_count = 0;
    const Signal* signals = nullptr;
    const NoiseSource* noise = nullptr;
    const double* numbers = nullptr; ///< tables and lists of currents
    const bytecode::Instruction* programs = nullptr;

    const Lane* lanes = nullptr;
    Lane* later_lanes = nullptr; ///< takes those that are still under way, with no gaps
    Counters* counters = nullptr;
    Record* records = nullptr;
    double* readings = nullptr; ///< the phase gained at each current, or a walker's state
    int readings_per_record = 0;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE int slots() const { return maths::max(waiting, refilling); }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE double* readings_of(const Lane& lane) const {
        return readings + hand.place_of(lane.record) * readings_per_record;
    }
};

/// Philox's counter for a lane's thermal noise in the four steps from `step`, a multiple of 4.
LOCKSTEP_HOST_DEVICE PhiloxWords counter_of(const Lane& lane, std::int64_t step, const Work& work) {
    const Ensemble& ensemble = work.ensembles[lane.ensemble];
    const auto number = std::uint32_t(lane.record - ensemble.first_record) * ensemble.siblings + ensemble.sibling;
    return {std::uint32_t(step >> 2), std::uint32_t(step >> 34), number,
            ensemble.stream + streams_per_stage * work.stage};
}

/// The draws at the start of a trajectory are numbered: its phase, its velocity, each coloured noise, each signal's
/// phase.
enum StartDraw : std::uint8_t {
    draw_of_phase,
    draw_of_velocity,
    first_draw_of_noise,
    first_draw_of_signals = first_draw_of_noise + most_noise_sources
};

LOCKSTEP_HOST_DEVICE double draw_at_start(const RandomValue& value, std::uint32_t number, const Lane& lane,
                                          const Work& work) {
    const PhiloxWords counter = counter_of(lane, 0, work);
    return draw(value, {number, counter[2], counter[3] + source_of_start}, work.key);
}

} // namespace lockstep::josephson
