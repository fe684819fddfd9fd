#pragma once

#include "engine/compute/portable.hpp"

#include <algorithm>
#include <cstddef>

namespace lockstep {

/// Easting and northing in metres, or longitude and latitude in degrees.
struct Location {
    double x = 0;
    double y = 0;
};

/// A block of a lattice's cells.
struct CellWindow {
    int column = 0;
    int row = 0;
    int columns = 0;
    int rows = 0;

    [[nodiscard]] std::size_t cells() const { return std::size_t(columns) * rows; }

    /// The least window that holds both.
    [[nodiscard]] CellWindow joined(const CellWindow& other) const {
        const int west = std::min(column, other.column);
        const int north = std::min(row, other.row);
        return {west, north, std::max(column + columns, other.column + other.columns) - west,
                std::max(row + rows, other.row + other.rows) - north};
    }

    [[nodiscard]] CellWindow shared_with(const CellWindow& other) const {
        const int west = std::max(column, other.column);
        const int north = std::max(row, other.row);
        return {west, north, std::max(0, std::min(column + columns, other.column + other.columns) - west),
                std::max(0, std::min(row + rows, other.row + other.rows) - north)};
    }
};

/// The cells of a map, in metres or degrees. Rows are counted from the north, and a whole index is a cell's centre.
struct Lattice {
    double west = 0; ///< the outer edge, as is `north`
    double north = 0;
    double width = 1; ///< of a cell, as is `height`
    double height = 1;
    int columns = 0;
    int rows = 0;

    [[nodiscard]] double east() const { return west + columns * width; }
    [[nodiscard]] double south() const { return north - rows * height; }
    [[nodiscard]] std::size_t cells() const { return std::size_t(columns) * rows; }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE double x_of(double column) const { return west + (column + 0.5) * width; }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE double y_of(double row) const { return north - (row + 0.5) * height; }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE double column_of(double x) const { return (x - west) / width - 0.5; }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE double row_of(double y) const { return (north - y) / height - 0.5; }
};

} // namespace lockstep
