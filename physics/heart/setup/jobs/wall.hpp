#pragma once

#include "engine/compute/portable_maths.hpp"
#include "physics/heart/method/grid.hpp"

/// Distances through the wall of the ventricles, and the fibres that a rule lays in it.
namespace lockstep::heart {

/// The squared distance, in spacings, to a thing that is not there. Those to others stay below it.
inline constexpr int too_far = std::numeric_limits<int>::max();
inline constexpr int longest_walled_side = 26'000;

struct WallDepth {
    double transmural = maths::not_a_number;
    double endo_distance = maths::not_a_number; ///< in spacings
    bool is_in_right_wall = false;
};

/// For each cell, the squared distances to the left cavity, to the right one, and to all else that is not wall.
struct Wall {
    const int* to_left = nullptr; ///< null if there is no wall
    const int* to_right = nullptr;
    const int* to_outside = nullptr;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE WallDepth depth_at(int cell) const {
        if (to_left == nullptr) {
            return {};
        }
        const auto to_face = [&](const int* squares) {
            return squares == nullptr ? maths::infinity : maths::max(0.0, maths::sqrt(double(squares[cell])) - 0.5);
        };
        const double left = to_face(to_left);
        const double right = to_face(to_right);
        const double outside = to_face(to_outside);
        const bool is_right = left > maths::max(right, outside);
        return {is_right ? right / (right + outside) : left / (left + maths::min(right, outside)),
                maths::min(left, right), is_right};
    }
};

/// A job for each cell. It starts a distance transform from the cells of some tissues.
struct MarkSeeds {
    const std::uint8_t* tissues;
    std::array<bool, 256> is_seed;
    int* squares;

    LOCKSTEP_HOST_DEVICE void operator()(std::int64_t cell) const {
        squares[cell] = is_seed[tissues[cell]] ? 0 : too_far;
    }
};

/// A job for each line of cells along an axis: one pass of the exact distance transform of Meijster, Roerdink and
/// Hesselink (2000). It keeps the lower envelope of the parabolas that stand on the line's cells.
struct SpreadDistances {
    struct alignas(4) Parabola {
        std::uint16_t place;
        std::uint16_t start; ///< from where it is the lowest
    };

    Grid grid;
    int axis;
    const int* before;
    int* after;
    Parabola* envelopes;

    LOCKSTEP_HOST_DEVICE void operator()(std::int64_t line) const {
        const int stride = grid.stride(axis);
        const int length = grid.counts[axis] + 2;
        const int first = int(line) / stride * stride * length + int(line) % stride;
        const auto at = [&](int place) { return first + place * stride; };
        const auto height = [&](int place, int from) { return maths::square(place - from) + before[at(from)]; };
        int count = 0;
        Parabola top{};
        const auto drop_top = [&] { top = --count > 0 ? envelopes[at(count - 1)] : top; };
        for (int place = 0; place < length; ++place) {
            if (before[at(place)] == too_far) {
                continue;
            }
            while (count > 0 && height(top.start, top.place) > height(top.start, place)) {
                drop_top();
            }
            const int start =
                count == 0 ? 0 : 1 + (height(0, place) - height(0, top.place)) / (2 * (place - top.place));
            if (start < length) {
                top = envelopes[at(count++)] = {std::uint16_t(place), std::uint16_t(start)};
            }
        }
        for (int place = length - 1; place >= 0; --place) {
            after[at(place)] = count == 0 ? too_far : height(place, top.place);
            if (count > 0 && place == top.start) {
                drop_top();
            }
        }
    }
};

/// A job for each cell.
struct TakeRoots {
    const int* squares;
    float* distances;

    LOCKSTEP_HOST_DEVICE void operator()(std::int64_t cell) const {
        distances[cell] = maths::sqrt(float(squares[cell]));
    }
};

/// A filter along one axis, with the grid's outermost values held beyond it. A job takes a stretch of cells.
struct Smooth {
    static constexpr int stretch = 8;

    Grid grid;
    int axis;
    int radius;
    const float* weights; ///< from -radius to radius, with `stretch - 1` zeros before and after
    const float* before;
    float* after;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Indices jobs() const {
        Indices counts = grid.counts;
        counts[axis] = maths::parts_to_cover(counts[axis], stretch);
        return counts;
    }

    LOCKSTEP_HOST_DEVICE void operator()(std::int64_t job) const {
        const Indices place = place_in(jobs(), int(job));
        const int stride = grid.stride(axis);
        const int line = grid.cell_at(place) - place[axis] * stride;
        const int first = place[axis] * stretch;
        const int length = grid.counts[axis];
        std::array<float, stretch> sums{};
        for (int source = -radius; source < radius + stretch; ++source) {
            const float value = before[line + maths::clamp(first + source, 0, length - 1) * stride];
            const float* shares = weights + radius + stretch - 1 - source;
            LOCKSTEP_UNROLL
            for (int next = 0; next < stretch; ++next) {
                sums[next] = maths::fma(shares[next], value, sums[next]);
            }
        }
        LOCKSTEP_UNROLL
        for (int next = 0; next < stretch; ++next) {
            if (first + next < length) {
                after[line + (first + next) * stride] = sums[next];
            }
        }
    }
};

/// Fibres that wind round the long axis, at an angle that turns through the wall.
struct FibreRule {
    const float* to_left = nullptr; ///< smoothed, in spacings
    const float* to_right = nullptr;
    Point long_axis; ///< of unit length
    double endo_angle = 0;
    double epi_angle = 0;

    /// Zero where the wall has no normal, or has it along the axis.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Point fibre_at(const Grid& grid, int cell, const WallDepth& depth) const {
        constexpr double rounding = 1e-4;
        const float* distances = depth.is_in_right_wall ? to_right : to_left;
        const Indices place = grid.place_of(cell);
        const auto slope = [&](int axis) {
            const int back = place[axis] > 0 ? 1 : 0;
            const int on = place[axis] + 1 < grid.counts[axis] ? 1 : 0;
            const double rise =
                double(distances[cell + on * grid.stride(axis)]) - distances[cell - back * grid.stride(axis)];
            return back + on == 2 ? rise / 2 : rise;
        };
        const Point normal = direction_of(Point{slope(0), slope(1), slope(2)}, rounding);
        const Point round = direction_of(cross(long_axis, normal), rounding);
        const auto angle =
            maths::portable::phasor((endo_angle + (epi_angle - endo_angle) * depth.transmural) / (2 * maths::pi));
        return angle.cos * round + angle.sin * cross(normal, round);
    }
};

} // namespace lockstep::heart
