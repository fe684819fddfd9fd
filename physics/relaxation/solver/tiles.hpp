#pragma once

#include "physics/relaxation/setup/structure.hpp"

namespace lockstep::relaxation {

/// The host's copy of a `Tiled`.
struct TiledElements {
    std::vector<int> numbers; ///< in the structure, of each copy of an element
    std::vector<int> starts;
    std::vector<int> term_starts;
    std::vector<int> terms;
};

/// Where the nodes and the elements of a structure stand in a `Net`.
struct Tiles {
    std::vector<int> numbers; ///< in the structure, of each node of the net
    std::vector<int> places;  ///< in the net, of each node of the structure that is used
    TiledElements lines;
    TiledElements triangles;

    template <std::size_t Count>
    [[nodiscard]] std::array<int, Count> placed(std::array<int, Count> nodes) const {
        for (int& node : nodes) {
            node = places[node];
        }
        return nodes;
    }
};

/// The order of the nodes is the same for tiles of any size.
Tiles tiles_of(const Structure& structure, int tile_nodes, bool with_terms);

} // namespace lockstep::relaxation
