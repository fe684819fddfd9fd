#pragma once

#include "engine/model/schedule.hpp"
#include "engine/scenario/collections.hpp"
#include "engine/scenario/input_file.hpp"
#include "physics/beams/method/machine.hpp"

/// The keys under `model`, in SI and eV.
namespace lockstep::beams {

using Pair = std::array<double, 2>;

inline constexpr std::array<const char*, planes> plane_names{"x", "y", "z"};
inline constexpr std::array<const char*, component::count> component_names{"longitudinal", "dipole_x", "dipole_y",
                                                                           "quadrupole_x", "quadrupole_y"};

struct RingSettings {
    double rest_energy = 0;
    double energy = 0;
    double circumference = 0;
    std::int64_t harmonic_number = 1;
    double momentum_compaction = 0;
    double energy_loss = 0;
    Pair tune{};
    Pair beta{};
    Pair alpha{};
    Pair chromaticity{};
    double detuning_xx = 0;
    double detuning_xy = 0;
    double detuning_yy = 0;
};

struct RadiationSettings {
    std::array<double, planes> damping_time{};
    Pair emittance{};
    double energy_spread = 0;
};

struct CavitySettings {
    enum class Type : std::uint8_t { ideal, flat_potential, passive, driven };

    Type type = Type::ideal;
    std::int64_t harmonic = 1;
    double voltage = 0;
    std::optional<double> phase; ///< none for auto
    double shunt_impedance = 0;
    double quality_factor = 0;
    std::optional<double> detuning; ///< none for optimal
    std::optional<double> regulation_time;

    [[nodiscard]] bool resonates() const { return type == Type::passive || type == Type::driven; }
};

struct WakeSettings {
    enum class Type : std::uint8_t { resonator, resistive_wall, wake_table, impedance_table };
    enum class Format : std::uint8_t { headtail, iw2d, csv };

    Type type = Type::resonator;
    std::optional<Pair> beta;
    double scale = 1;
    std::optional<int> component;
    double frequency = 0;
    double shunt_impedance = 0;
    double quality_factor = 0;
    double length = 0;
    double radius = 0;
    double conductivity = 0;
    std::array<double, component::count> yokoya{};
    InputFile file;
    Format format = Format::csv;
    std::optional<std::vector<std::string>> columns;
    std::int64_t memory = 0;
};

struct FeedbackSettings {
    bool is_filter = false;
    int plane = 0;
    double damping_time = 0;
    std::vector<double> taps;
    std::int64_t delay = 0;
    std::optional<double> max_kick;
};

struct ApertureSettings {
    bool is_ellipse = false;
    Pair half_size{};
};

struct FillSettings {
    enum class Type : std::uint8_t { single, uniform, trains, buckets, table };

    Type type = Type::single;
    std::int64_t count = 1;
    std::int64_t bunches = 1;
    std::int64_t gap = 0;
    std::int64_t spacing = 1;
    std::vector<std::int64_t> buckets;
    InputFile file;
    std::optional<std::vector<double>> weights;
};

struct OffsetSettings {
    double amplitude = 0;
    std::optional<std::int64_t> mode;
    std::optional<std::int64_t> bucket;
};

struct BeamSettings {
    double current = 0;
    std::int64_t particles_per_bunch = 1;
    std::optional<Pair> emittance;
    std::optional<double> energy_spread;
    FillSettings fill;
    std::array<std::optional<OffsetSettings>, planes> offset;
};

struct Settings {
    RingSettings ring;
    std::optional<RadiationSettings> radiation;
    std::vector<Named<CavitySettings>> rf;
    std::vector<Named<WakeSettings>> wakes;
    std::vector<Named<FeedbackSettings>> feedback;
    std::optional<ApertureSettings> aperture;
    std::int64_t slice_count = 0;
    std::optional<double> slice_width;
    BeamSettings beam;
    std::optional<Span> analysis_from;
    std::optional<Span> analysis_to;
};

Type<Settings> model_keys();

} // namespace lockstep::beams
