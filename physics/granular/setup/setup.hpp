#pragma once

#include "engine/input/spheres.hpp"
#include "engine/model/problem.hpp"
#include "physics/granular/method/scene.hpp"
#include "physics/granular/setup/draws.hpp"
#include "physics/granular/setup/solid_body.hpp"

/// What is known of a run before its first step.
namespace lockstep::granular {

inline constexpr double skin_share = 0.3; ///< of the least radius, or of up to three times that in a wide grading
inline constexpr int most_groups = 10'000;

struct Group {
    std::string name;
    const GrainSettings* settings = nullptr;
    Kind kind;
    double density = 0;
    Draws draws;
    std::vector<Sphere> given; ///< of a single grain or a file
    int count = 0;             ///< of all but a stream
    double mean_mass = 0;
    double least_radius = maths::infinity;
    double largest_radius = 0;

    [[nodiscard]] bool is_stream() const { return settings->type == GrainSettings::Type::stream; }
    [[nodiscard]] bool is_drawn() const { return is_stream() || settings->type == GrainSettings::Type::fill; }
    [[nodiscard]] double radius(int number) const { return is_drawn() ? draws.radius(number) : given[number].radius; }
    [[nodiscard]] std::string path() const { return "model.grains." + name; }
};

/// The triangles of all walls, and their trees.
struct Meshes {
    std::vector<Triangle> triangles;
    std::vector<BoxNode> nodes;

    /// Adds a tree over the triangles from `first` on, whose order it changes. Returns its root.
    int add_tree(int first);
};

struct Lowering {
    int wall = 0; ///< solids count on from the last wall
    double gap = 0;
    std::string path;
};

struct Stage {
    std::string name;
    double start = 0;
    double end = maths::infinity;
    std::vector<bool> has_group; ///< of a stream, whether it runs
    std::vector<bool> has_wall;
    std::vector<bool> has_solid;
    std::vector<Lowering> lowerings;
    std::vector<Law<double>> laws; ///< for each pair of materials
    std::vector<NodeLaw> node_laws;
    double step = 0;
    double stable_step = maths::infinity;
    std::string limit;                       ///< what sets the stable step
    double step_of_solids = maths::infinity; ///< the stable one, if there were no grains
};

struct Setup {
    const Settings& settings;
    RunSettings run{};
    Space space{};
    std::vector<Group> groups{};
    std::vector<Wall> walls{}; ///< as they start
    std::vector<SolidBody> solids{};
    Meshes meshes{};
    std::vector<Stage> stages{};
    LoadUnits load_units{};
    Box extent{}; ///< of the meshes and the solids, and of the places where grains start
    std::vector<Fact> facts{};
};

/// What is there at some time.
struct Surroundings {
    std::vector<Wall> walls;   ///< and then the surfaces of the solids
    std::vector<Place> grains; ///< in the order of their ids
    std::optional<Meshes> deformed{};

    [[nodiscard]] const Meshes& meshes(const Setup& setup) const { return deformed ? *deformed : setup.meshes; }
};

/// The walls, and then the surfaces of the solids, as they start.
std::vector<Wall> walls_and_surfaces(const Setup& setup);

// Each of these needs those before it, and tells the reading of its errors.
void set_up_domain(Setup& setup, Reading& reading);
void set_up_groups(Setup& setup, Reading& reading);
void set_up_walls(Setup& setup, Reading& reading);
void set_up_solids(Setup& setup, Reading& reading);
void set_up_stages(Setup& setup, Reading& reading);

/// Its place. Throws an InputError if there is none of that name.
int material_with_density(const Settings& settings, const std::string& name);

/// About how many grains a group brings into a run of this length, with no file read.
double likely_count(const Settings& settings, const Named<GrainSettings>& group, const RunSettings& run);

} // namespace lockstep::granular
