#pragma once

#include "physics/granular/setup/element_at_rest.hpp"
#include "physics/granular/setup/hex_mesh.hpp"

#include <set>

namespace lockstep::granular {

/// A solid at rest. Its nodes, elements and supports count from 0.
struct SolidBody {
    std::string name;
    const SolidSettings* settings = nullptr;
    HexMesh mesh{};
    std::vector<double> masses{}; ///< of the nodes
    double mass = 0;
    double volume = 0;
    double size = 0;      ///< the longest side of its box
    double frequency = 0; ///< the highest of any element
    std::size_t stiffest = 0;

    std::vector<Quad> faces{}; ///< the outer ones
    std::set<int> outer_materials{};
    std::vector<int> planes{}; ///< the walls that act on its nodes
    Wall surface{};

    std::map<int, Hold> holds{};
    std::vector<std::vector<Quad>> pressed{}; ///< for each pressure
    std::vector<int> rim{};                   ///< of a wheel
    double rim_mass = 0;                      ///< of those nodes

    [[nodiscard]] std::string path() const { return "model.solids." + name; }
    [[nodiscard]] bool is_uniform() const { return settings->type == SolidSettings::Type::block; }
    [[nodiscard]] double element_size() const { return std::cbrt(volume / double(mesh.elements.size())); }
    [[nodiscard]] double slight_length() const { return 0.01 * element_size(); }
    [[nodiscard]] double stable_step() const { return 1.6 / frequency; }

    /// The same, or less where a dashpot needs that, with what sets it. `on_planes` is the damping of a `NodeLaw`.
    [[nodiscard]] std::pair<double, std::string> step_limit(double on_planes) const;
};

inline Elasticity elasticity_of(const MaterialSettings& material) {
    return Elasticity::of(material.youngs_modulus, material.poisson_ratio);
}

} // namespace lockstep::granular
