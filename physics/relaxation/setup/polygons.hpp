#pragma once

#include "engine/input/surface_mesh.hpp"
#include "physics/relaxation/method/elements.hpp"

#include <algorithm>
#include <numeric>

namespace lockstep::relaxation {

using Face = std::array<int, 3>;

/// A side that one or more polygons have.
struct Side {
    std::array<int, 2> nodes; ///< the lower first
    int polygons = 0;
    int balance = 0; ///< those that run from the lower node, less the others; 0 inside an oriented surface
};

/// Each once, in the order of their nodes. `polygon(index)` gives the nodes of one.
template <class Polygon>
std::vector<Side> sides_of_polygons(int count, std::size_t node_count, const Polygon& polygon) {
    const auto for_each_side = [&](const auto& visit) {
        for (int index = 0; index < count; ++index) {
            const auto& nodes = polygon(index);
            int from = nodes.back();
            for (const int to : nodes) {
                visit(std::min(from, to), 2 * std::max(from, to) + (from < to ? 1 : 0));
                from = to;
            }
        }
    };
    std::vector<std::size_t> ends(node_count + 1);
    for_each_side([&](int lower, int) { ++ends[lower + 1]; });
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    std::vector<int> higher(ends.back());
    for_each_side([&](int lower, int coded) { higher[ends[lower]++] = coded; });
    std::vector<Side> sides;
    sides.reserve(higher.size() * 5 / 9);
    for (std::size_t lower = 0, next = 0; lower < node_count; ++lower) {
        std::sort(higher.data() + next, higher.data() + ends[lower]);
        for (const std::size_t first = next; next < ends[lower]; ++next) {
            const bool is_new = next == first || higher[next] / 2 != higher[next - 1] / 2;
            Side& side = is_new ? sides.emplace_back(Side{{int(lower), higher[next] / 2}}) : sides.back();
            ++side.polygons;
            side.balance += higher[next] % 2 == 1 ? 1 : -1;
        }
    }
    return sides;
}

/// Adds the triangles from its first corner.
void split_as_fan(std::span<const int> polygon, std::vector<Face>& faces);

/// The same if it is convex, and else by clipping ears. Throws an InputError if it crosses itself.
void split_polygon(std::span<const int> polygon, const std::vector<Vector>& points, std::vector<Face>& faces);

/// For each polygon, the first that has the same corners in the same cycle.
std::vector<int> first_copies(const SurfaceMesh& mesh);

} // namespace lockstep::relaxation
