#pragma once

#include "engine/scenario/collections.hpp"
#include "engine/scenario/input_file.hpp"

/// The keys under `model`, as they were given: in SI, or as bare numbers for a normalised junction.
namespace lockstep::josephson {

/// The units of a scenario's values and results.
struct Units {
    const char* time = units::time;
    const char* frequency = units::frequency;
    const char* current = units::current;
    const char* per_current = "1/A";
    const char* per_time = "1/s";
    const char* ramp = "A/s";
    const char* voltage = units::voltage;
    const char* resistance = units::resistance;
};

inline constexpr Units normalised_units{"1", "1", "1", "1", "1", "1", "1", "1"};

struct HarmonicSettings {
    std::int64_t order = 2;
    double amplitude = 0;
    double phase = 0;
};

struct GapSettings {
    double voltage = 0;
    double width = 0;
    double subgap_resistance = 0;
};

struct JunctionSettings {
    enum class Type : std::uint8_t { physical, normalised };

    Type type = Type::physical;
    double critical_current = 0;
    double resistance = 0;
    double capacitance = 0;
    std::optional<double> damping; ///< none if overdamped
    double temperature = 0;
    std::vector<Named<HarmonicSettings>> harmonics;
    std::optional<GapSettings> gap;

    [[nodiscard]] bool is_physical() const { return type == Type::physical; }
    [[nodiscard]] bool has_inertia() const { return is_physical() ? capacitance > 0 : damping.has_value(); }
};

struct Bias {
    double current = 0;
    double ramp = 0;
};

struct SignalSettings {
    enum class Type : std::uint8_t { sine, pulse, photon, table, formula };

    Type type = Type::sine;
    std::optional<double> from;
    std::optional<double> to;
    double amplitude = 0;
    double frequency = 0;
    RandomValue phase;
    bool is_square = false;
    double at = 0;
    double width = 0;
    double count = 0;
    double impedance = 0;
    InputFile file;
    std::optional<std::string> column;
    std::optional<double> interval;
    double scale = 1;
    double delay = 0;
    Formula current = Formula(0);
};

struct NoiseSettings {
    enum class Type : std::uint8_t { coloured, levy };

    Type type = Type::coloured;
    double deviation = 0;
    double correlation_time = 0;
    double index = 2;
    double scale = 0;
};

struct Initial {
    std::optional<RandomValue> phase;
    std::optional<RandomValue> voltage;
};

struct Stop {
    enum class Type : std::uint8_t { phase, voltage };

    Type type = Type::phase;
    double lower = 0;
    double upper = 0;
    double level = 0;
    double window = 0;
};

struct Experiment {
    enum class Type : std::uint8_t { escape, retrapping, iv, detection };

    Type type = Type::escape;
    bool by_forward_flux = false;
    Stop stop;
    std::optional<double> discard;
    std::int64_t bins = 1;
    std::vector<double> currents;
    bool up_down = false;
    std::optional<double> settle;
    std::optional<double> average;
    std::string signal;
};

struct Settings {
    JunctionSettings junction;
    std::optional<Bias> bias;
    std::vector<Named<SignalSettings>> signals;
    std::vector<Named<NoiseSettings>> noise;
    Initial initial;
    std::optional<std::int64_t> trajectories;
    Experiment experiment;
    std::int64_t traces = 0;

    [[nodiscard]] bool is(Experiment::Type type) const { return experiment.type == type; }
    [[nodiscard]] bool has_ramp() const { return bias && bias->ramp != 0; }
    [[nodiscard]] Units units() const { return junction.is_physical() ? Units() : normalised_units; }

    /// The sine, if there is exactly one.
    [[nodiscard]] const SignalSettings* only_sine() const;
};

Type<Settings> model_keys(const Units& in);

} // namespace lockstep::josephson
