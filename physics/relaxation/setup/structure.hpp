#pragma once

#include "engine/compute/box.hpp"
#include "engine/compute/cpu.hpp"
#include "engine/model/problem.hpp"
#include "physics/relaxation/method/net.hpp"
#include "physics/relaxation/settings.hpp"

/// A checked model. Nodes and elements have the numbers that the outputs give them.
namespace lockstep::relaxation {

/// A shape with a greater residual is in doubt.
inline constexpr double greatest_trusted_residual = 1e-3;

/// Of cables or of struts.
struct LineGroup {
    enum class Given : std::uint8_t { length, tension, force_density }; ///< what form finding keeps

    std::string name;
    bool is_cable = true;
    Given given = Given::length;
    double axial_stiffness = 0;
    double mass_per_length = 0;
    int first = 0;
    int end = 0;

    [[nodiscard]] std::string path() const { return (is_cable ? "cables." : "struts.") + name; }
};

struct Membrane {
    std::string name; ///< empty for the faces that only pass a load on to their nodes
    Fabric fabric;
    Stress prestress;
    double mass_per_area = 0;
    std::optional<Formulas> warp;
    int first = 0;
    int end = 0;
};

/// The components of a node that count for one support.
struct Hold {
    int node = 0;
    int support = 0;
    Held held;
};

struct Chamber {
    std::vector<int> triangles;
    int origin = 0; ///< a node of its rim, if it is open
};

struct Stage {
    std::string name;
    bool finds_form = false;
    int parts = 1;
    int from = -1;                                ///< an earlier stage, or -1 for the input
    std::vector<double> factors;                  ///< of each load
    std::vector<std::optional<double>> pressures; ///< of each chamber; none if it is sealed
};

struct Structure {
    const Settings& settings;
    RunSettings run{};

    Box box{};                       ///< of the nodes that are used
    Vector centre{};                 ///< of the box; all positions count from here, so that they keep their digits
    std::vector<Vector> positions{}; ///< of the input
    std::vector<int> used_nodes{};   ///< by elements, in rising order
    std::vector<int> named_nodes{};

    std::vector<Ends> lines{};
    std::vector<double> given_values{}; ///< of each line: its tension or its force density, if that is given
    std::vector<double> unstressed_lengths{};
    std::vector<LineGroup> line_groups{}; ///< the cables, and then the struts

    std::vector<Corners> triangles{};
    std::vector<Membrane> membranes{};

    std::vector<Held> held{}; ///< of each node
    std::vector<Hold> holds{};
    std::vector<Chamber> chambers{};
    std::vector<std::vector<int>> loaded{}; ///< for each load: its nodes, its triangles or its group of cables
    std::vector<Stage> stages{};

    /// Of an element on a shape, in the scenario's coordinates.
    template <class Element>
    [[nodiscard]] Vector place_of(const Element& element, const std::vector<Vector>& shape) const {
        return centre + centre_of(shape.data(), element.nodes);
    }

    /// Of a line of this length.
    [[nodiscard]] double given_force(const LineGroup& group, int line, double length) const {
        return given_values[line] * (group.given == LineGroup::Given::force_density ? length : 1);
    }

    /// For a pass over the nodes or the elements.
    [[nodiscard]] Cpu host() const { return Cpu::for_pass(used_nodes.size(), run.threads); }

    [[nodiscard]] bool is_used(int node) const {
        return std::binary_search(used_nodes.begin(), used_nodes.end(), node);
    }
};

/// Reads the meshes, and makes every check. The structure is whole only if no error was reported.
void build(Structure& structure, Reading& reading);

/// The unit vectors along the warp and the weft of a triangle on a shape. Throws an InputError if the warp is within a
/// degree of the normal.
std::array<Vector, 2> axes_of(const Structure& structure, int triangle, const Sides& sides);

Enclosure enclosure_of(const Structure& structure, const Chamber& chamber, const std::vector<Vector>& shape);

/// Whether it has more volume than the rounding of a flat one.
inline bool holds_air(const Enclosure& enclosure) {
    return enclosure.volume > 1e-9 * enclosure.area * std::sqrt(enclosure.area);
}

/// The unstressed length at which a line of this length has this force.
inline double cut_length(double length, double force, double axial_stiffness) {
    return length / (1 + force / axial_stiffness);
}

} // namespace lockstep::relaxation
