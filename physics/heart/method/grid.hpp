#pragma once

#include "engine/compute/vector3.hpp"

#include <bit>
#include <cstdint>

namespace lockstep::heart {

using Point = Vector3<double>;
using Indices = Vector3<int>;

/// A box of cubic cells. They are numbered with a border of one empty cell all round, so that each has all its
/// neighbours. A cell that conducts is called a voxel, and those have numbers of their own.
struct Grid {
    Indices counts; ///< without the border
    Point corner;   ///< in spacings
    double spacing = 0;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE int stride(int axis) const {
        return axis == 0 ? 1 : (counts.x + 2) * (axis == 1 ? 1 : counts.y + 2);
    }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE int cells() const { return stride(2) * (counts.z + 2); }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE int inner_cells() const { return counts.x * counts.y * counts.z; }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE int offset(Indices step) const {
        return step.x + step.y * stride(1) + step.z * stride(2);
    }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE int cell_at(Indices place) const { return offset(place + Indices{1, 1, 1}); }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Indices place_of(int cell) const {
        return {cell % stride(1) - 1, cell % stride(2) / stride(1) - 1, cell / stride(2) - 1};
    }

    /// Its number in an image of the grid, which has no border.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE int pixel_of(Indices place) const {
        return place.x + counts.x * (place.y + counts.y * place.z);
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Point centre_of(Indices place) const {
        return spacing * (corner + place.as<double>() + Point{0.5, 0.5, 0.5});
    }

    /// The other way round: the indices, with their fractions, that a centre at this point would have.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Point indices_at(Point point) const {
        return (1 / spacing) * point - corner - Point{0.5, 0.5, 0.5};
    }
};

/// The place of item number `index` in a box of so many, with x running fastest.
LOCKSTEP_HOST_DEVICE Indices place_in(Indices counts, int index) {
    return {index % counts.x, index / counts.x % counts.y, index / counts.x / counts.y};
}

/// The 27 cells of a cube, with x running fastest. Number 13 is its middle, and 26 - n lies opposite n.
inline constexpr int neighbours = 27;
inline constexpr int middle = 13;

LOCKSTEP_HOST_DEVICE constexpr Indices step_to(int neighbour) {
    return {neighbour % 3 - 1, neighbour / 3 % 3 - 1, neighbour / 9 - 1};
}

LOCKSTEP_HOST_DEVICE constexpr bool has_bit(std::uint32_t bits, int place) {
    return (bits >> place & 1) != 0;
}

LOCKSTEP_HOST_DEVICE int count_bits(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
    return __popc(bits);
#else
    return std::popcount(bits);
#endif
}

/// Clears the lowest bit that is set, and returns its place.
LOCKSTEP_HOST_DEVICE int take_bit(std::uint32_t& bits) {
    const int place = count_bits(~bits & (bits - 1));
    bits &= bits - 1;
    return place;
}

/// Which of 32 items belong to a selection, and how many of those before them do. With these, a quarter of a byte for
/// each cell leads to its voxel.
struct alignas(8) SelectionWord {
    std::uint32_t bits = 0;
    int before = 0;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool has(int item) const { return has_bit(bits, item & 31); }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE int rank(int item) const {
        return before + count_bits(bits & ((1U << (item & 31)) - 1));
    }
};

/// The voxel of a cell that has one.
LOCKSTEP_HOST_DEVICE int voxel_at(const SelectionWord* index, int cell) {
    const SelectionWord word = index[cell >> 5];
    return word.rank(cell);
}

/// The voxels of a cell and of those before and after it along x. The number of one that has none means nothing.
LOCKSTEP_HOST_DEVICE std::array<int, 3> voxels_along(const SelectionWord* index, int cell) {
    const SelectionWord word = index[cell >> 5];
    const int rank = word.rank(cell);
    return {rank - 1, rank, rank + (word.has(cell) ? 1 : 0)};
}

} // namespace lockstep::heart
