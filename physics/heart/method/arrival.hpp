#pragma once

#include "physics/heart/method/heart.hpp"

/// When a front reaches a voxel, from the times of its neighbours.
namespace lockstep::heart {

/// The 26 neighbours form 48 triangles, each of a face, an edge and a corner of the cube. Those that meet at one
/// neighbour are its fan.
template <class Real>
struct Fans {
    std::array<std::array<std::uint8_t, 9>, neighbours> rims; ///< the other corners in turn, and the first again
    std::array<std::uint8_t, neighbours> sizes;
    std::array<std::array<Real, 3>, neighbours> steps;
    std::array<int, neighbours> offsets; ///< among the cells

    static Fans of(const Grid& grid) {
        Fans fans{};
        for (int hub = 0; hub < neighbours; ++hub) {
            const Indices step = step_to(hub);
            fans.steps[hub] = {Real(step.x), Real(step.y), Real(step.z)};
            fans.offsets[hub] = grid.offset(step);
            std::uint32_t used = 0;
            for (int next = 0; next < neighbours; ++next) {
                const int size = fans.sizes[hub];
                if (!has_bit(used, next) && share_a_triangle(hub, next) &&
                    (size == 0 || share_a_triangle(fans.rims[hub][size - 1], next))) {
                    fans.rims[hub][fans.sizes[hub]++] = std::uint8_t(next);
                    used |= 1U << next;
                    next = -1;
                }
            }
            fans.rims[hub][fans.sizes[hub]] = fans.rims[hub][0];
        }
        return fans;
    }

private:
    /// They do if one is the other with more axis steps.
    static bool share_a_triangle(int first, int second) {
        const auto is_part_of = [](Indices part, Indices whole) {
            return (part.x == 0 || part.x == whole.x) && (part.y == 0 || part.y == whole.y) &&
                   (part.z == 0 || part.z == whole.z);
        };
        return first != second && first != middle && second != middle &&
               (is_part_of(step_to(first), step_to(second)) || is_part_of(step_to(second), step_to(first)));
    }
};

/// A time for each neighbour; `never` if it has none. A GPU interleaves those of its threads.
template <int Stride>
struct NeighbourTimes {
    double* first;

    LOCKSTEP_HOST_DEVICE double& operator[](int neighbour) const { return first[neighbour * Stride]; }
};

/// Travel time in units of the time to cross a voxel at right angles to the fibre.
template <class Real>
struct Metric {
    Vector3<Real> fibre;
    Real anisotropy;

    /// M y
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Vector3<Real> times(Vector3<Real> way) const {
        const Real along = anisotropy * dot(fibre, way);
        return {maths::fma(along, fibre.x, way.x), maths::fma(along, fibre.y, way.y),
                maths::fma(along, fibre.z, way.z)};
    }

    /// Of the step to a neighbour. For a constant one, the products with zero are left out.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real length_to(int neighbour) const {
        const Indices step = step_to(neighbour);
        Real along = 0;
        LOCKSTEP_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            along = step[axis] > 0 ? along + fibre[axis] : step[axis] < 0 ? along - fibre[axis] : along;
        }
        const int steps = step.x * step.x + step.y * step.y + step.z * step.z;
        return maths::fast::sqrt(maths::fma(anisotropy * along, along, Real(steps)));
    }
};

/// Finds the point on the neighbours' triangles from which a straight way gives the earliest time.
template <class Real, class Times>
class Arrival {
public:
    /// `unit` is the time that `metric` counts in.
    LOCKSTEP_HOST_DEVICE Arrival(const Fans<Real>& fans, const Times& times, const Metric<Real>& metric, double unit)
        : fans_(fans), times_(times), metric_(metric), unit_(unit), per_unit_(1 / unit) {
        int hub = best_neighbour();
        base_ = times_[hub];
        corners_ = {hub, hub, hub};
        time_ = settle();
        for (int fan = 0; fan < 2 && try_fan(hub); ++fan) {
            settle();
            if (corners_[2] != corners_[1]) {
                break;
            }
            hub = corners_[1];
        }
    }

    /// For each voxel.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Vector3<Real> slowness() const { return Real(unit_) * slowness_; }

    /// Between its corners a curved front is earlier than the line through their times. `slowness_of(neighbour)` tells
    /// by how much.
    template <class Slowness>
    [[nodiscard]] LOCKSTEP_HOST_DEVICE double time(const Slowness& slowness_of) const {
        Real lead = 0;
        if (corners_[0] != corners_[1]) {
            const std::array slownesses{slowness_of(corners_[0]), slowness_of(corners_[1]), slowness_of(corners_[2])};
            const auto of_pair = [&](int from, int to) {
                const Vector3<Real> way = step(corners_[to]) - step(corners_[from]);
                const auto rise = Real(times_[corners_[to]] - times_[corners_[from]]);
                const Real at_start = rise - dot(slownesses[from].template as<Real>(), way);
                const Real at_end = dot(slownesses[to].template as<Real>(), way) - rise;
                return weights_[from] * weights_[to] *
                       maths::max(Real(0), maths::min(2 * at_start, 2 * at_end, (at_start + at_end) / 2));
            };
            lead = of_pair(0, 1) + of_pair(0, 2) + of_pair(1, 2);
        }
        return base_ + (unit_ * time_ - lead);
    }

private:
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Vector3<Real> step(int neighbour) const {
        return Vector3<Real>::of(fans_.steps[neighbour]);
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real time_of(int neighbour) const {
        return Real((times_[neighbour] - base_) * per_unit_);
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE int best_neighbour() const {
        int best = 0;
        double earliest = never;
        LOCKSTEP_UNROLL
        for (int neighbour = 0; neighbour < middle; ++neighbour) {
            const double own = times_[neighbour];
            const double opposite = times_[neighbours - 1 - neighbour];
            const double time = maths::fma(unit_, double(metric_.length_to(neighbour)), maths::min(own, opposite));
            best = time < earliest ? (opposite < own ? neighbours - 1 - neighbour : neighbour) : best;
            earliest = maths::min(time, earliest);
        }
        return best;
    }

    /// Scales the weights to a sum of 1 and finds the slowness. Returns the length of the way.
    LOCKSTEP_HOST_DEVICE Real settle() {
        weights_ = maths::fast::reciprocal(weights_.x + weights_.y + weights_.z) * weights_;
        const Vector3<Real> back =
            weights_.x * step(corners_[0]) + weights_.y * step(corners_[1]) + weights_.z * step(corners_[2]);
        const Vector3<Real> stretched = metric_.times(back);
        const Real length = maths::fast::sqrt(dot(back, stretched));
        slowness_ = -maths::fast::reciprocal(length) * stretched;
        return length;
    }

    /// Returns whether it found an earlier time. No way is quicker than the present slowness says, so only an edge or a
    /// triangle with a corner that is ahead of that plane front can give one.
    LOCKSTEP_HOST_DEVICE bool try_fan(int hub) {
        const auto& rim = fans_.rims[hub];
        const int size = fans_.sizes[hub];
        std::uint32_t known = 0;
        std::uint32_t ahead = 0;
        for (int place = 0; place < size; ++place) {
            const Real time = time_of(rim[place]);
            known |= time < Real(never) ? 1U << place : 0;
            ahead |= time - dot(slowness_, step(rim[place])) < time_ && rim[place] != corners_[0] ? 1U << place : 0;
        }
        const auto of_next = [&](std::uint32_t bits) { return bits >> 1 | (bits & 1) << (size - 1); };
        const Real before = time_;
        for (std::uint32_t edges = ahead; edges != 0;) {
            try_edge(hub, rim[take_bit(edges)]);
        }
        for (std::uint32_t triangles = (ahead | of_next(ahead)) & known & of_next(known); triangles != 0;) {
            const int place = take_bit(triangles);
            try_triangle(hub, rim[place], rim[place + 1]);
        }
        return time_ < before;
    }

    LOCKSTEP_HOST_DEVICE void try_edge(int a, int b) {
        const Vector3<Real> stretched = metric_.times(step(a));
        const Real aa = dot(stretched, step(a));
        const Real ab = dot(stretched, step(b));
        const Real bb = dot(metric_.times(step(b)), step(b));
        const Real rise = time_of(b) - time_of(a);
        const Real determinant = maths::fma(aa, bb, -ab * ab);
        offer({a, b, b}, {bb - ab, aa - ab, 0}, {-ab * rise, aa * rise, 0}, maths::fma(aa * rise, rise, -determinant));
    }

    LOCKSTEP_HOST_DEVICE void try_triangle(int a, int b, int c) {
        const auto row = [&](int corner) {
            const Vector3<Real> stretched = metric_.times(step(corner));
            return Vector3<Real>{dot(stretched, step(a)), dot(stretched, step(b)), dot(stretched, step(c))};
        };
        const Vector3<Real> of_a = row(a);
        const Vector3<Real> of_b{of_a.y, row(b).y, row(b).z};
        const Vector3<Real> of_c{of_a.z, of_b.z, row(c).z};
        const std::array adjugate{cross(of_b, of_c), cross(of_c, of_a), cross(of_a, of_b)};
        const Vector3<Real> rises{0, time_of(b) - time_of(a), time_of(c) - time_of(a)};
        const Vector3<Real> pulls = rises.y * adjugate[1] + rises.z * adjugate[2];
        offer({a, b, c}, adjugate[0] + adjugate[1] + adjugate[2], pulls, dot(rises, pulls) - dot(of_a, adjugate[0]));
    }

    /// Solves (x - U)'Q(x - U) = 1, times the determinant, with U counted from the first corner. `sums` is Q 1, `pulls`
    /// is Q U, and `rest` is U'QU - 1.
    LOCKSTEP_HOST_DEVICE void offer(std::array<int, 3> corners, Vector3<Real> sums, Vector3<Real> pulls, Real rest) {
        const Real square = sums.x + sums.y + sums.z;
        const Real linear = pulls.x + pulls.y + pulls.z;
        const Real discriminant = maths::fma(linear, linear, -square * rest);
        if (!(discriminant > 0)) {
            return;
        }
        const Real root = (linear + maths::fast::sqrt(discriminant)) * maths::fast::reciprocal(square);
        const Vector3<Real> weights = root * sums - pulls;
        const Real time = root + time_of(corners[0]);
        if (time < time_ && maths::min(weights.x, weights.y, weights.z) >= 0) {
            time_ = time;
            corners_ = corners;
            weights_ = weights;
        }
    }

    const Fans<Real>& fans_;
    const Times& times_;
    Metric<Real> metric_;
    double unit_;
    double per_unit_;
    double base_ = 0; ///< the time of the best single neighbour, from which all others count

    // The best way so far. An edge has its second corner twice.
    Real time_ = 0;
    std::array<int, 3> corners_{};
    Vector3<Real> weights_{1, 0, 0};
    Vector3<Real> slowness_;
};

} // namespace lockstep::heart
