#pragma once

#include "physics/relaxation/method/elements.hpp"

#include <bit>
#include <vector>

namespace lockstep::relaxation {

/// Finds the nodes within a fixed distance of a place, in a hashed grid.
class NodeFinder {
public:
    /// It may be given nodes below `most_nodes`, whose places are read from `points` when they are needed.
    NodeFinder(const std::vector<Vector>& points, std::size_t most_nodes, double reach)
        : points_(points), reach_(reach), last_in_(std::bit_ceil(most_nodes + 1), -1), before_(most_nodes) {}

    void add(int node) {
        const Vector& place = points_[node];
        int& last = last_in_[bucket(cell(place.x), cell(place.y), cell(place.z))];
        before_[node] = last;
        last = node;
    }

    /// The lowest, or -1.
    [[nodiscard]] int first_near(const Vector& place) const {
        int first = -1;
        for (auto x = cell(place.x - reach_); x <= cell(place.x + reach_); ++x) {
            for (auto y = cell(place.y - reach_); y <= cell(place.y + reach_); ++y) {
                for (auto z = cell(place.z - reach_); z <= cell(place.z + reach_); ++z) {
                    for (int node = last_in_[bucket(x, y, z)]; node >= 0; node = before_[node]) {
                        first = (first < 0 || node < first) && norm(points_[node] - place) <= reach_ ? node : first;
                    }
                }
            }
        }
        return first;
    }

private:
    /// Most searches look in one cell. Round numbers lie off the borders.
    [[nodiscard]] std::int64_t cell(double coordinate) const {
        return std::int64_t(maths::clamp(std::floor(coordinate / (16 * reach_) + 0.4), -0x1p62, 0x1p62));
    }

    [[nodiscard]] std::size_t bucket(std::uint64_t x, std::uint64_t y, std::uint64_t z) const {
        constexpr std::uint64_t golden = 0x9e3779b97f4a7c15;
        std::uint64_t hash = 0;
        for (const std::uint64_t part : {x, y, z}) {
            hash = (hash ^ (hash >> 29) ^ part) * golden;
        }
        return (hash >> 32) & (last_in_.size() - 1);
    }

    const std::vector<Vector>& points_;
    double reach_;
    std::vector<int> last_in_; ///< each bucket
    std::vector<int> before_;  ///< each node, in its bucket
};

} // namespace lockstep::relaxation
