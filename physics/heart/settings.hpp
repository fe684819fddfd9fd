#pragma once

#include "engine/scenario/collections.hpp"
#include "engine/scenario/input_file.hpp"

/// The keys under `model`, in SI.
namespace lockstep::heart {

using Triple = std::array<double, 3>;
using Names = std::vector<std::string>;

struct SiteSettings {
    enum class Type : std::uint8_t { all, box, sphere, ellipsoid, point };

    Type type = Type::point;
    Triple min{};
    Triple max{};
    Triple centre{};
    double radius = 0;
    Triple radii{};
    std::optional<Triple> at;
    std::optional<Names> only;
    std::optional<Formula> where;
    std::optional<double> fraction;
    std::string tissue; ///< that a shape or a region paints
};

struct GeometrySettings {
    enum class Type : std::uint8_t { box, volume, mesh, four_chamber };

    Type type = Type::box;
    Triple size{};
    Triple origin{};
    double spacing = 0;
    std::optional<std::string> tissue;
    InputFile file;
    std::optional<std::string> array;
    std::vector<Named<std::string>> labels;
    std::vector<Named<SiteSettings>> shapes;
};

/// A function of the diastolic interval: a table if it has a file, and else the formula.
struct RestitutionSettings {
    Formula formula;
    InputFile file;
};

struct Automaticity {
    double first = 0;
    double cycle_length = 0;
};

struct TissueSettings {
    std::optional<double> speed;
    std::optional<double> cross_speed;
    std::optional<RestitutionSettings> apd;
    RestitutionSettings speed_factor;
    Formula apd_scale;
    double min_di = 0;
    double memory = 0;
    int chamber = 0;
    std::optional<Automaticity> automaticity;
};

struct WallSettings {
    std::string left_cavity;
    std::optional<std::string> right_cavity;
    Triple long_axis{};
};

struct FibreSettings {
    enum class Type : std::uint8_t { formula, rule, array };

    Type type = Type::formula;
    std::array<Formula, 3> direction;
    double endo_angle = 0;
    double epi_angle = 0;
    std::optional<std::string> name;
    InputFile file;
};

struct StimulusSettings {
    SiteSettings site;
    double start = 0;
    std::int64_t count = 1;
    std::optional<double> cycle_length;
    std::vector<double> extra;
};

struct BlockSettings {
    SiteSettings site;
    double from = 0;
    std::optional<double> until;
};

struct PathSettings {
    std::string from;
    std::string to;
    RestitutionSettings delay;
    double refractory = 0;
    bool is_retrograde = true;
    bool is_blocked = false;
};

struct Settings {
    GeometrySettings geometry;
    std::vector<Named<TissueSettings>> tissues;
    std::optional<WallSettings> wall;
    FibreSettings fibres;
    std::vector<Named<SiteSettings>> regions;
    std::vector<Named<StimulusSettings>> stimuli;
    std::vector<Named<BlockSettings>> blocks;
    std::vector<Named<SiteSettings>> nodes; ///< a junction has no `at`
    std::vector<Named<PathSettings>> paths;
    std::vector<Named<SiteSettings>> probes;
    std::vector<Named<Triple>> electrodes;
    double conductivity_ratio = 0;
};

inline const std::string empty_space = "none";
inline const Names chamber_names{"ventricles", "atria"};

Type<Settings> model_keys();

/// If `model` asks for the built-in heart, makes it that heart with its own keys merged in.
void expand_four_chamber(Node& model, Reading& reading);

} // namespace lockstep::heart
