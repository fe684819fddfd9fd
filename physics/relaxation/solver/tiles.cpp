#include "physics/relaxation/solver/tiles.hpp"

#include <bit>
#include <numeric>

namespace lockstep::relaxation {
namespace {

struct Point {
    std::array<float, 3> place;
    int node;
};

/// Puts the `half` points that come first along the longest side of their box before the others.
void bisect(std::span<Point> points, std::size_t half) {
    Box box;
    for (const Point& point : points) {
        box.take(RoughVector::of(point.place).as<double>());
    }
    const Vector size = box.high - box.low;
    const int axis = size.x == box.longest_side() ? 0 : size.y == box.longest_side() ? 1 : 2;
    std::nth_element(points.begin(), points.begin() + std::ptrdiff_t(half), points.end(),
                     [axis](const Point& a, const Point& b) {
                         return a.place[axis] != b.place[axis] ? a.place[axis] < b.place[axis] : a.node < b.node;
                     });
}

/// The leaves of a k-d tree, in which each aligned run of a power of two is compact.
std::vector<int> compact_order(const Structure& structure) {
    std::vector<Point> points;
    points.reserve(structure.used_nodes.size());
    for (const int node : structure.used_nodes) {
        const RoughVector place = structure.positions[node].as<float>();
        points.push_back({{place.x, place.y, place.z}, node});
    }
    const Cpu cpu = structure.host();
    for (std::size_t run = std::bit_ceil(points.size()); run > strands; run /= 2) {
        cpu.for_each_task(int(maths::parts_to_cover(points.size(), run)), [&](int task, int /*worker*/) {
            const std::span<Point> own =
                std::span(points).subspan(task * run, std::min(run, points.size() - task * run));
            if (own.size() > run / 2) {
                bisect(own, run / 2);
            }
        });
    }
    std::vector<int> nodes(points.size());
    std::transform(points.begin(), points.end(), nodes.begin(), [](const Point& point) { return point.node; });
    for (std::size_t first = 0; first < nodes.size(); first += strands) {
        std::sort(nodes.data() + first, nodes.data() + std::min(first + strands, nodes.size()));
    }
    return nodes;
}

/// Sorts values by their keys, keeping their order. `visit(add)` calls `add(key, value)` for each, twice over.
template <class Visit>
void fill_lists(std::size_t keys, std::vector<int>& starts, std::vector<int>& values, const Visit& visit) {
    starts.assign(keys + 2, 0);
    visit([&](int key, int /*value*/) { ++starts[key + 2]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    values.resize(starts.back());
    visit([&](int key, int value) { values[starts[key + 1]++] = value; });
    starts.pop_back();
}

template <class Element>
TiledElements tiled(const std::vector<Element>& elements, const Tiles& tiles, int tile_nodes, bool with_terms) {
    const int shift = std::countr_zero(unsigned(tile_nodes));
    const int tile_count = maths::parts_to_cover(int(tiles.numbers.size()), tile_nodes);
    TiledElements lists;
    fill_lists(tile_count, lists.starts, lists.numbers, [&](const auto& add) {
        for (int number = 0; number < std::ssize(elements); ++number) {
            const auto nodes = tiles.placed(elements[number].nodes);
            for (auto node = nodes.begin(); node != nodes.end(); ++node) {
                if (std::none_of(nodes.begin(), node,
                                 [&](int earlier) { return earlier >> shift == *node >> shift; })) {
                    add(*node >> shift, number);
                }
            }
        }
    });
    if (!with_terms || elements.empty()) {
        return lists;
    }
    fill_lists(tiles.numbers.size(), lists.term_starts, lists.terms, [&](const auto& add) {
        for (int tile = 0; tile < tile_count; ++tile) {
            int term = 0;
            for (int copy = lists.starts[tile]; copy < lists.starts[tile + 1]; ++copy) {
                for (const int node : tiles.placed(elements[lists.numbers[copy]].nodes)) {
                    if (node >> shift == tile) {
                        add(node, term);
                    }
                    ++term;
                }
            }
        }
    });
    return lists;
}

} // namespace

Tiles tiles_of(const Structure& structure, int tile_nodes, bool with_terms) {
    Tiles tiles{compact_order(structure), std::vector<int>(structure.positions.size(), -1), {}, {}};
    for (std::size_t place = 0; place < tiles.numbers.size(); ++place) {
        tiles.places[tiles.numbers[place]] = int(place);
    }
    tiles.lines = tiled(structure.lines, tiles, tile_nodes, with_terms);
    tiles.triangles = tiled(structure.triangles, tiles, tile_nodes, with_terms);
    return tiles;
}

} // namespace lockstep::relaxation
