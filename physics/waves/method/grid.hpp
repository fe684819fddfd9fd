#pragma once

#include "engine/compute/maths.hpp"

namespace lockstep::waves {

/// The cell that a ghost cell shows, and the sign that it gives to a vector's normal part.
struct Image {
    int index;
    int sign;
};

/// No array holds ghost cells. A read beyond a side goes to the cell's image, so nothing has to refresh them.
struct GridAxis {
    int cells = 1;
    bool periodic = false;

    /// Ghost cells wrap round at a periodic side, and mirror at any other.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Image image(int index) const {
        if (index >= 0 && index < cells) {
            return {index, 1};
        }
        const int wrapped = index < 0 ? index + cells : index - cells;
        return {maths::clamp(periodic ? wrapped : cells - 1 - wrapped, 0, cells - 1), periodic ? 1 : -1};
    }

    /// Whether the face on the low side of a cell is a wall.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool has_wall_below(int index) const {
        return !periodic && (index == 0 || index == cells);
    }
};

struct Grid {
    GridAxis x;
    GridAxis y;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE int cells() const { return x.cells * y.cells; }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE int index(int column, int row) const { return row * x.cells + column; }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool is_plane() const { return y.cells > 1; }
};

} // namespace lockstep::waves
