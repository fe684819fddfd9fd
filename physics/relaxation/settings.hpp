#pragma once

#include "engine/scenario/collections.hpp"
#include "engine/scenario/input_file.hpp"
#include "physics/relaxation/method/mass.hpp"

/// The keys under `model`, in SI.
namespace lockstep::relaxation {

using Triple = std::array<double, 3>;
using Formulas = std::array<Formula, 3>;
using SetNames = std::vector<std::string>;

struct MeshSettings {
    enum class Type : std::uint8_t { file, tables, grid, disc, tube };

    Type type = Type::file;
    InputFile file;
    bool is_y_up = false;
    std::optional<std::string> groups;
    InputFile nodes;
    InputFile edges;
    std::optional<std::array<double, 2>> size;
    std::optional<std::array<Triple, 4>> corners;
    std::array<std::int64_t, 2> divisions{};
    double radius = 0;
    std::int64_t rings = 0;
    std::array<double, 2> radii{};
    double height = 0;
    std::optional<Formula> z;
    Triple origin{};
    std::optional<double> weld;
    std::int64_t layers = 1;
};

struct NodeSettings {
    std::optional<Triple> at;
    std::optional<Triple> near;
};

struct SetSettings {
    SetNames of;
    Formula where;
};

struct MaterialSettings {
    enum class Type : std::uint8_t { line, isotropic, orthotropic };

    Type type = Type::line;
    std::optional<double> axial_stiffness;
    std::optional<double> youngs_modulus;
    std::optional<double> area;
    double thickness = 0;
    double poisson_ratio = 0;
    double warp_stiffness = 0;
    double weft_stiffness = 0;
    double shear_stiffness = 0;
    double mass = 0; ///< for each unit of length or of area
};

/// A value for each segment.
struct LineValue {
    Formula formula;
    std::string column; ///< of the table of edges, in place of the formula
    std::optional<std::string> unit;
};

/// Of cables or struts.
struct LineSettings {
    std::string material;
    std::optional<SetNames> set;
    std::optional<std::vector<std::array<std::string, 2>>> between;
    std::int64_t segments = 1;
    std::optional<LineValue> tension;
    std::optional<LineValue> force_density;
    std::optional<double> unstressed_length;
};

struct MembraneSettings {
    SetNames set;
    std::string material;
    bool wrinkling = true;
    Stress prestress;
    std::optional<Formulas> warp;
};

struct SupportSettings {
    SetNames set;
    Held fix;
};

struct ChamberSettings {
    SetNames set;
};

struct LoadSettings {
    enum class Type : std::uint8_t { point, pressure, snow, self_weight, move, shorten };

    Type type = Type::point;
    SetNames set;
    Formulas vector; ///< the force, or the move
    Formula value;
    Triple gravity{};
    std::string cable;
    double length = 0;

    [[nodiscard]] bool is_force() const { return type != Type::move && type != Type::shorten; }
};

struct AirSettings {
    enum class Type : std::uint8_t { pressure, sealed };

    Type type = Type::pressure;
    double pressure = 0;
};

struct StageSettings {
    enum class Type : std::uint8_t { form_finding, analysis };

    Type type = Type::analysis;
    std::optional<std::string> from;
    std::vector<Named<double>> loads;
    std::int64_t parts = 1; ///< its updates or its increments
    std::vector<Named<AirSettings>> chambers;

    [[nodiscard]] bool finds_form() const { return type == Type::form_finding; }
};

struct Settings {
    std::vector<Named<MeshSettings>> meshes;
    std::vector<Named<NodeSettings>> nodes;
    std::vector<Named<SetSettings>> sets;
    std::vector<Named<MaterialSettings>> materials;
    std::vector<Named<LineSettings>> cables;
    std::vector<Named<LineSettings>> struts;
    std::vector<Named<MembraneSettings>> membranes;
    std::vector<Named<SupportSettings>> supports;
    std::vector<Named<ChamberSettings>> chambers;
    std::vector<Named<LoadSettings>> loads;
    std::vector<Named<StageSettings>> stages;
    double tolerance = 0;
    std::int64_t max_iterations = 0;
};

Type<Settings> model_keys();

} // namespace lockstep::relaxation
