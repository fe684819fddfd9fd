#include "engine/compute/atomic.hpp"
#include "engine/compute/cpu.hpp"
#include "physics/heart/setup/workshop.hpp"

#include <numeric>

/// Which cell of a mesh holds each voxel's centre.
namespace lockstep::heart {
namespace {

using Corners = std::vector<Point>;
using Face = std::vector<int>;

constexpr double rounding = 1e-6; ///< of a cell, so that a centre on a face between two is in both

const std::vector<Face>& faces_of(std::size_t corners) {
    static const std::vector<Face> pyramid{{0, 1, 2, 3}, {0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}};
    static const std::vector<Face> wedge{{0, 1, 2}, {3, 4, 5}, {0, 1, 4, 3}, {1, 2, 5, 4}, {2, 0, 3, 5}};
    static const std::vector<Face> hexahedron{{0, 1, 2, 3}, {4, 5, 6, 7}, {0, 1, 5, 4},
                                              {1, 2, 6, 5}, {2, 3, 7, 6}, {3, 0, 4, 7}};
    return corners == 5 ? pyramid : corners == 6 ? wedge : hexahedron;
}

Point mean_of(const Corners& corners) {
    return 1.0 / double(corners.size()) * std::accumulate(corners.begin(), corners.end(), Point());
}

/// The corners are in the grid's indices, and may have either orientation.
template <class Visit>
void visit_centres_in(const std::array<Point, 4>& corners, const Grid& grid, const Visit& visit) {
    Indices low;
    Indices high;
    for (int axis = 0; axis < 3; ++axis) {
        const auto [least, greatest] =
            std::minmax({corners[0][axis], corners[1][axis], corners[2][axis], corners[3][axis]});
        low[axis] = int(std::clamp<double>(std::ceil(least - 1e-3), 0, grid.counts[axis]));
        high[axis] = int(std::clamp<double>(std::floor(greatest + 1e-3), -1, grid.counts[axis] - 1));
    }
    const std::array edges{corners[1] - corners[0], corners[2] - corners[0], corners[3] - corners[0]};
    const std::array normals{cross(edges[1], edges[2]), cross(edges[2], edges[0]), cross(edges[0], edges[1])};
    const double volume = dot(edges[0], normals[0]);
    if (std::abs(volume) <= 1e-12 * norm(edges[0]) * norm(edges[1]) * norm(edges[2])) {
        return;
    }
    for (int z = low.z; z <= high.z; ++z) {
        for (int y = low.y; y <= high.y; ++y) {
            for (int x = low.x; x <= high.x; ++x) {
                const Point way = Indices{x, y, z}.as<double>() - corners[0];
                const Point shares =
                    1 / volume * Point{dot(way, normals[0]), dot(way, normals[1]), dot(way, normals[2])};
                if (std::min({shares.x, shares.y, shares.z, 1 - shares.x - shares.y - shares.z}) >= -rounding) {
                    visit(grid.pixel_of({x, y, z}));
                }
            }
        }
    }
}

/// Any other cell is cut into tetrahedra from its middle to the middles of its faces, so that neighbours agree on a
/// face that is not flat.
template <class Visit>
void visit_centres_in(const Corners& corners, const Grid& grid, const Visit& visit) {
    if (corners.size() == 4) {
        return visit_centres_in(std::array{corners[0], corners[1], corners[2], corners[3]}, grid, visit);
    }
    const Point middle_of_cell = mean_of(corners);
    for (const Face& face : faces_of(corners.size())) {
        Corners rim;
        std::transform(face.begin(), face.end(), std::back_inserter(rim), [&](int corner) { return corners[corner]; });
        for (std::size_t side = 0; side < rim.size(); ++side) {
            visit_centres_in(std::array{middle_of_cell, mean_of(rim), rim[side], rim[(side + 1) % rim.size()]}, grid,
                             visit);
        }
    }
}

} // namespace

std::vector<int> find_mesh_cells(const CellMesh& mesh, const Grid& grid, int threads) {
    const auto count = std::int64_t(mesh.starts.size() - 1);
    std::vector<std::uint64_t> from_last(grid.inner_cells());
    Cpu(threads).for_each_job(count, [&](std::int64_t cell) {
        Corners corners(mesh.starts[cell + 1] - mesh.starts[cell]);
        for (std::size_t corner = 0; corner < corners.size(); ++corner) {
            corners[corner] = grid.indices_at(mesh.points[mesh.corners[mesh.starts[cell] + corner]]);
        }
        visit_centres_in(corners, grid, [&](int pixel) { raise_to(from_last[pixel], count - cell); });
    });
    std::vector<int> cells(from_last.size());
    std::transform(from_last.begin(), from_last.end(), cells.begin(),
                   [&](std::uint64_t place) { return place == 0 ? -1 : int(count - place); });
    return cells;
}

std::size_t datum_at(const CellMesh& mesh, int cell, Point point) {
    if (!mesh.values_are_on_points) {
        return cell;
    }
    const auto distance = [&](std::int64_t corner) {
        return dot(mesh.points[corner] - point, mesh.points[corner] - point);
    };
    return *std::min_element(&mesh.corners[mesh.starts[cell]], mesh.corners.data() + mesh.starts[cell + 1],
                             [&](std::int64_t a, std::int64_t b) { return distance(a) < distance(b); });
}

} // namespace lockstep::heart
