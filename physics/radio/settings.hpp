#pragma once

#include "engine/input/path_profile.hpp"
#include "engine/scenario/collections.hpp"
#include "engine/scenario/input_file.hpp"
#include "physics/radio/method/network.hpp"

/// The keys under `model`, in SI and dB.
namespace lockstep::radio {

using Interval = std::array<double, 2>;

struct PlaceSettings {
    Location at;
    bool is_in_degrees = false;
};

struct TerrainSettings {
    std::optional<std::vector<InputFile>> files;
    std::optional<std::string> unit;
    std::optional<std::string> crs;
    std::optional<Interval> x;
    std::optional<Interval> y;
    std::optional<double> resolution;
    std::optional<Formula> height;
    std::optional<double> profile_step;
    std::optional<double> voids;
};

struct ClassSettings {
    std::int64_t code = 0;
    ClutterClass clutter;
};

struct ClutterSettings {
    InputFile file;
    std::optional<std::string> crs;
    std::vector<Named<ClassSettings>> classes;
};

struct AntennaSettings {
    Antenna::Type type = Antenna::Type::isotropic;
    Antenna antenna;
    InputFile file;
};

/// At most one of the three is given.
struct PowerSettings {
    std::optional<double> power;
    std::optional<double> eirp;
    std::optional<double> erp;

    [[nodiscard]] int given() const { return int(power.has_value()) + int(eirp.has_value()) + int(erp.has_value()); }

    /// The e.i.r.p., unless `power` is given.
    [[nodiscard]] std::optional<double> radiated() const { return erp ? Conversion("dBd", "dBi")(*erp) : eirp; }
};

/// What it lacks comes from the defaults.
struct TransmitterSettings {
    std::optional<PlaceSettings> at;
    std::optional<double> height;
    std::optional<double> frequency;
    PowerSettings output;
    std::optional<double> feeder_loss;
    std::optional<std::string> antenna;
    std::optional<double> azimuth;
    std::optional<double> tilt;
    std::optional<double> electrical_tilt;
    std::optional<Polarization> polarization;
    std::optional<std::optional<double>> radius;
    std::optional<Propagation> propagation;

    std::optional<Place> row; ///< of the table, if it comes from there
};

struct ReceiverSettings {
    double height = 0;
    double gain = 0;
    std::optional<double> bandwidth;
    double noise_figure = 0;
};

struct AreaSettings {
    std::optional<Interval> x;
    std::optional<Interval> y;
    std::optional<Interval> lat;
    std::optional<Interval> lon;
    double resolution = 0; ///< in radians, with `lat` and `lon`
};

struct CoverageSettings {
    enum class Field : std::uint8_t { power, field_strength, sinr };

    Field field = Field::power;
    double above = 0;
};

struct PointSettings {
    PlaceSettings at;
    std::optional<double> height;
};

struct ProfileSettings {
    std::optional<std::vector<Interval>> points;
    std::optional<InputFile> file;
};

struct LinkSettings {
    std::optional<PlaceSettings> from;
    std::optional<PlaceSettings> to;
    std::optional<double> distance;
    std::optional<ProfileSettings> profile;
    std::optional<std::int64_t> row;
    std::optional<double> frequency;
    std::optional<double> tx_height;
    std::optional<double> rx_height;
    Polarization polarization = Polarization::vertical;
    std::optional<Propagation> propagation;
    PowerSettings output;
};

struct DriveTestSettings {
    InputFile file;
    std::string transmitter;
    double min_distance = 0;
};

struct Settings {
    TerrainSettings terrain;
    std::optional<ClutterSettings> clutter;
    std::optional<Propagation> propagation;
    std::vector<Named<AntennaSettings>> antennas;
    std::vector<Named<TransmitterSettings>> transmitters; ///< with the rows of the table
    std::optional<InputFile> transmitter_table;
    TransmitterSettings transmitter_defaults;
    ReceiverSettings receiver;
    double load = 0;
    std::optional<std::optional<AreaSettings>> area;
    std::vector<Named<CoverageSettings>> coverage;
    std::vector<Named<PointSettings>> points;
    std::vector<Named<LinkSettings>> links;
    std::vector<Named<DriveTestSettings>> drive_tests;

    std::map<std::string, PathProfile> profiles; ///< from files, by the name of the link

    [[nodiscard]] bool has_terrain() const { return terrain.files || terrain.height; }
    [[nodiscard]] bool has_map() const { return !transmitters.empty() && (area ? area->has_value() : has_terrain()); }
};

inline const std::string isotropic = "isotropic";

Type<Settings> model_keys();
Type<TransmitterSettings> transmitter_keys();

/// Reads the files of the links' profiles. What an ITU file says goes into its link's keys, where those are not
/// written, so this comes before they are read.
void read_profile_files(Node& model, Settings& settings, Reading& reading);

/// Adds its rows to the transmitters.
void read_transmitter_table(Settings& settings, Reading& reading);

} // namespace lockstep::radio
