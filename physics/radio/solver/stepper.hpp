#pragma once

#include "engine/compute/any_backend.hpp"
#include "physics/radio/method/network.hpp"

namespace lockstep::radio {

/// The map is computed in square tiles, row by row from the north-west.
inline constexpr int tile_side = 16;
inline constexpr int tile_cells = tile_side * tile_side;

struct Tile {
    int column; ///< of its first cell, as is `row`
    int row;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool touches(const CellWindow& window) const {
        return column < window.column + window.columns && column + tile_side > window.column &&
               row < window.row + window.rows && row + tile_side > window.row;
    }
};

LOCKSTEP_HOST_DEVICE Tile tile_of(const Lattice& map, std::int64_t number) {
    const int across = maths::parts_to_cover(map.columns, tile_side);
    return {int(number % across) * tile_side, int(number / across) * tile_side};
}

inline std::int64_t tiles_in(const Lattice& map) {
    return std::int64_t(maths::parts_to_cover(map.columns, tile_side)) * maths::parts_to_cover(map.rows, tile_side);
}

/// Some tiles of a map, with arrays of the back end. Tiles are dealt to the ranks, so that each has some from all over.
struct Batch {
    Lattice map;
    const CellWindow* reaches; ///< for each site, cells that hold all within its radius
    Hand hand;
    std::int64_t first_place; ///< in the hand
    int tiles;
    void* signals; ///< a `Signal` in the run's precision for each cell of each tile
    Work* work;    ///< which is added to

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Tile tile(int number) const {
        return tile_of(map, hand.item_at(first_place + number));
    }
};

/// A back end's traversal of a map. A GPU returns before it has done the work.
class Stepper : public AnyBackend {
public:
    virtual void cover(const Network& network, const Batch& batch) = 0;

    /// The fewest tiles that keep it busy.
    [[nodiscard]] virtual int least_tiles() const = 0;
};

std::unique_ptr<Stepper> cpu_stepper(Precision precision, int threads);
std::unique_ptr<Stepper> cuda_stepper(Precision precision);

/// The signal at one place, on the host and in double precision.
Signal<double> signal_at(const Network& network, Location place, double height, Work& work);

} // namespace lockstep::radio
