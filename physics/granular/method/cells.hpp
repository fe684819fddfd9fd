#pragma once

#include "engine/compute/atomic.hpp"
#include "physics/granular/method/space.hpp"

/// Grids of cells, one for each factor of two in size. Only cells that hold a grain take memory.
namespace lockstep::granular {

inline constexpr int most_levels = 7;
inline constexpr int cell_bits = 29;                       ///< of a code; the bits above them give the level
inline constexpr std::uint32_t code_of_gone = 0xFFFF'FFFF; ///< sorted last

/// The cells from `first` to `last` along an axis.
struct CellRange {
    int first = 0;
    int last = 0;
};

struct Level {
    double largest_radius = 0;
    Point origin;
    Point cells_per_metre;
    Vector3<int> cells; ///< in a period; 0 along an axis that has none

    [[nodiscard]] LOCKSTEP_HOST_DEVICE int cell_of(double coordinate, int axis) const {
        constexpr double farthest = 1 << 29;
        return int(
            maths::clamp(maths::floor((coordinate - origin[axis]) * cells_per_metre[axis]), -farthest, farthest));
    }

    /// Round a wrapped point, with no cell twice.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE CellRange range(const Point& point, double reach, int axis) const {
        const int first = cell_of(point[axis] - reach, axis);
        const int last = cell_of(point[axis] + reach, axis);
        return {first, cells[axis] > 0 ? maths::min(last, first + cells[axis] - 1) : last};
    }

    /// A cell's code is the sum of these over the axes. The low bits of its number go into a Morton code, and the high
    /// bits shift that at random. Far cells may so share a code, which costs only time.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE std::uint32_t code_along(int cell, int axis) const {
        const int count = cells[axis];
        cell += cell < 0 ? count : cell >= count ? -count : 0;
        const int low_bits = axis == 2 ? 9 : 10;
        std::uint32_t spread = cell & ((1 << low_bits) - 1);
        spread = (spread | spread << 16) & 0x030000FF;
        spread = (spread | spread << 8) & 0x0300F00F;
        spread = (spread | spread << 4) & 0x030C30C3;
        spread = (spread | spread << 2) & 0x09249249;
        const std::uint32_t shift = axis == 0 ? 0x9E377A00 : axis == 1 ? 0x85EBCA00 : 0xC2B2AE00;
        return (spread << axis) + std::uint32_t(cell >> low_bits) * shift;
    }
};

LOCKSTEP_HOST_DEVICE std::uint32_t cell_code(int level, std::uint32_t sum_along_axes) {
    return std::uint32_t(level) << cell_bits | (sum_along_axes & ((1U << cell_bits) - 1));
}

/// Grains that follow each other, once they are sorted.
struct GrainRange {
    int first = 0;
    int end = 0;
};

struct Cell {
    std::uint32_t tag = 0; ///< its code plus one; 0 if the place is free
    GrainRange grains;
};

/// A hash table that keeps each brick of 64 cells together.
struct CellTable {
    Cell* cells = nullptr;
    int bits = 0; ///< of its size, from 7 up

    [[nodiscard]] LOCKSTEP_HOST_DEVICE std::uint32_t home_of(std::uint32_t code) const {
        return ((code >> 6) * 0x9E3779B9 >> (32 - bits)) ^ (code & 63);
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE std::uint32_t after(std::uint32_t place) const {
        return (place + 65) & ((1U << bits) - 1);
    }

    LOCKSTEP_HOST_DEVICE void insert(std::uint32_t code, GrainRange grains) const {
        std::uint32_t place = home_of(code);
        while (!claim(cells[place].tag, code + 1)) {
            place = after(place);
        }
        cells[place].grains = grains;
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE GrainRange find(std::uint32_t code) const {
        std::uint32_t place = home_of(code);
        while (cells[place].tag != code + 1 && cells[place].tag != 0) {
            place = after(place);
        }
        return cells[place].grains;
    }
};

/// From the largest grains down.
struct Levels {
    std::array<Level, most_levels> levels;
    int count = 0;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE std::uint32_t code_of(const Point& wrapped, double radius) const {
        int number = 0;
        while (number + 1 < count && radius <= levels[number + 1].largest_radius) {
            ++number;
        }
        const Level& level = levels[number];
        std::uint32_t sum = 0;
        LOCKSTEP_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            sum += level.code_along(level.cell_of(wrapped[axis], axis), axis);
        }
        return cell_code(number, sum);
    }
};

} // namespace lockstep::granular
