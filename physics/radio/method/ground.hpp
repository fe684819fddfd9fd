#pragma once

#include "physics/radio/method/track.hpp"

namespace lockstep::radio {

struct ClutterClass {
    double height = 0;
    double loss = 0;
    Zone zone = Zone::inland;
};

/// The heights of two cells of one row.
struct Neighbours {
    float western;
    float eastern;

    static LOCKSTEP_HOST_DEVICE Neighbours at(const float* first) { return {first[0], first[1]}; }
};

/// A place among the cell centres of the ground's arrays.
template <class Real>
struct Between {
    int north_west; ///< the index of that one of the four round it
    Real eastward;  ///< from -1/2 to 1/2, as is the next
    Real southward;

    /// `column` and `row` count from the corner that the cell `corner` shares with its south-east neighbour.
    static LOCKSTEP_HOST_DEVICE Between at(int corner, Real column, Real row, int stride) {
        const auto across = fast::rounded(column);
        const auto down = fast::rounded(row);
        return {corner + down.whole * stride + across.whole, across.rest, down.rest};
    }

    /// Bilinear, and exact where the four are equal.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real value_of(const Neighbours& northern, const Neighbours& southern) const {
        const auto along = [&](const Neighbours& row) {
            return maths::fma(eastward + Real(0.5), Real(row.eastern) - Real(row.western), Real(row.western));
        };
        const Real in_north = along(northern);
        return maths::fma(southward + Real(0.5), along(southern) - in_north, in_north);
    }

    /// The cell that holds it. The bias settles the many samples that fall exactly on a border.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE int cell(int stride) const {
        constexpr auto bias = Real(0x1p-10);
        return north_west + (eastward >= -bias ? 1 : 0) + (southward >= -bias ? stride : 0);
    }
};

/// The ground at one place.
struct Spot {
    double height = 0;
    ClutterClass clutter;
};

/// The part of the terrain that paths cross. Where that goes past the terrain's edge it repeats the outermost cells, so
/// that no sample needs a test.
struct Ground {
    Lattice cells; ///< of the whole terrain
    CellWindow window;
    bool is_geographic = false;
    bool is_flat = false; ///< then every place is in the first cell
    bool has_zones = false;
    double profile_step = 0;

    const float* heights = nullptr;
    const float* clutter_heights = nullptr; ///< if any class has one
    const std::uint8_t* codes = nullptr;    ///< if there is clutter
    const ClutterClass* classes = nullptr;  ///< by code

    /// As `Between` counts them, from the first cell of the whole terrain.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Location offsets_of(Location place) const {
        return is_flat ? Location{} : Location{cells.column_of(place.x) - 0.5, cells.row_of(place.y) - 0.5};
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE int index_of(int column, int row) const {
        return (row - window.row) * window.columns + column - window.column;
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Spot spot_at(Location place) const {
        const Location offsets = offsets_of(place);
        const auto across = fast::rounded(offsets.x);
        const auto down = fast::rounded(offsets.y);
        const Between<double> between{index_of(across.whole, down.whole), across.rest, down.rest};
        const float* northern = heights + between.north_west;
        return {between.value_of(Neighbours::at(northern), Neighbours::at(northern + window.columns)),
                codes != nullptr ? classes[codes[between.cell(window.columns)]] : ClutterClass()};
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE int steps_in(double distance) const {
        return maths::max(4, int(maths::floor(distance / profile_step + 0.5)));
    }
};

} // namespace lockstep::radio
