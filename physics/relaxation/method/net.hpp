#pragma once

#include "engine/compute/same_sum.hpp"
#include "physics/relaxation/method/mass.hpp"

/// The arrays that an iteration works on. Nodes are sorted so that each tile, a run of them, is compact. A tile has its
/// own copy of every element that touches it, so no two tiles write to one place.
namespace lockstep::relaxation {

struct alignas(16) Inertia {
    Symmetric inverse_mass;
    float longest_move = 0; ///< in one iteration
    Held held;
};

struct alignas(8) Ends {
    static constexpr int count = 2;
    std::array<int, count> nodes;
};

struct alignas(16) Corners {
    static constexpr int count = 3;
    std::array<int, count> nodes;
    std::uint16_t fabric = 0;
    std::uint16_t chamber = 0; ///< from 1; the air of number 0 does nothing
};

/// What a triangle bears before it is strained.
struct alignas(16) Loading {
    Stress prestress;
    double pressure = 0;
};

/// The gradients of many triangles, member after member.
struct GradientColumns {
    const double* values = nullptr;
    std::ptrdiff_t count = 0;

    LOCKSTEP_HOST_DEVICE Gradients operator[](std::ptrdiff_t index) const {
        return {values[index], values[count + index], values[2 * count + index], values[3 * count + index]};
    }

    static void set(double* values, std::size_t count, std::size_t index, const Gradients& gradients) {
        values[index] = gradients.second_warp;
        values[count + index] = gradients.second_weft;
        values[2 * count + index] = gradients.third_warp;
        values[3 * count + index] = gradients.third_weft;
    }
};

/// The elements of one kind, tile after tile, and within a tile in the order of the input.
template <class Nodes>
struct Tiled {
    const Nodes* nodes = nullptr; ///< null if there are none
    const int* starts = nullptr;  ///< of each tile, and then their end

    // For a back end whose nodes gather: the terms of each node, counted from the first term of its tile.
    const int* term_starts = nullptr;
    const int* terms = nullptr;
};

/// Some faces of a chamber, which are summed together.
struct Patch {
    int origin = 0; ///< the node from which the chamber's volume is measured
    int first = 0;
    int count = 0;
};

struct SealedChamber {
    double gas = 0; ///< 0 if it is not sealed
    int first_patch = 0;
    int patches = 0;
};

struct Chambers {
    Air* air = nullptr;
    const SealedChamber* sealed = nullptr;
    const Patch* patches = nullptr;
    const std::array<int, 3>* faces = nullptr;
    Enclosure* enclosures = nullptr; ///< of each patch
    int count = 0;                   ///< with number 0
    int patch_count = 0;             ///< 0 if none is sealed
};

/// Sums over nodes, from which an iteration decides what follows. Most iterations need the first alone.
struct Totals {
    double power = 0; ///< of the forces, which is negative once the kinetic energy has peaked
    double out_of_balance = 0;
    double applied = 0;
    double reactions = 0;
    double elastic = 0;
    double largest_force = 0;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE double residual() const {
        return out_of_balance == 0 ? 0 : out_of_balance / maths::max(applied, reactions, largest_force);
    }

    friend LOCKSTEP_HOST_DEVICE Totals operator+(const Totals& a, const Totals& b) {
        return {a.power + b.power,     a.out_of_balance + b.out_of_balance,
                a.applied + b.applied, a.reactions + b.reactions,
                a.elastic + b.elastic, maths::max(a.largest_force, b.largest_force)};
    }
};

struct ResidualSample {
    double iteration = 0;
    double residual = 0;
};

/// Arrays that come twice are read in one copy and written in the other.
template <class T>
struct Twice {
    T* first = nullptr;
    T* second = nullptr;

    LOCKSTEP_HOST_DEVICE T* operator[](int copy) const { return copy == 0 ? first : second; }
};

struct Net {
    int node_count = 0;
    int tile_nodes = 0; ///< a multiple of `strands`
    int tile_count = 0;
    Twice<Vector> positions;
    Twice<RoughVector> velocities;
    Inertia* inertia = nullptr;
    const Vector* dead_loads = nullptr; ///< null if there are none

    Tiled<Ends> ends;
    const Line* lines = nullptr;

    Tiled<Corners> corners;
    GradientColumns gradients;
    const Loading* loadings = nullptr;
    bool is_evenly_loaded = false; ///< if so, there is one loading for each fabric
    const Fabric* fabrics = nullptr;
    Chambers chambers;

    // Over each run of `strands` nodes, and behind those room for their sums.
    Twice<double> powers;
    Twice<Totals> totals;

    double tolerance = 0;
    double rounding = 0; ///< of a position
    ResidualSample* samples = nullptr;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE const Loading& loading_of(int triangle, int fabric) const {
        return loadings[is_evenly_loaded ? fabric : triangle];
    }
};

} // namespace lockstep::relaxation
