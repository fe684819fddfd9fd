#include "physics/granular/solver/misfits.hpp"

#include <fmt/core.h>

namespace lockstep::granular {

std::vector<double> depths_in_planes(const Setup& setup, const Solver& solver) {
    const Bodies& bodies = solver.scene().bodies;
    const std::vector<Wall> walls = solver.walls();
    const std::vector<Solid> solids = solver.solids().solids();
    const HostView<Point> displacements = solver.stepper().view(bodies.displacements, bodies.node_count);
    std::vector<double> depths;
    for (std::size_t solid = 0; solid < solids.size(); ++solid) {
        const std::vector<Point>& nodes = setup.solids[solid].mesh.nodes;
        const Point* moves = displacements.get() + solver.solids().arrays().starts[solid].node;
        for (const int plane : setup.solids[solid].planes) {
            double& depth = depths.emplace_back();
            for (std::size_t node = 0; solids[solid].is_present && walls[plane].is_present && node < nodes.size();
                 ++node) {
                depth = std::max(
                    depth, -nearest_on_endless(walls[plane], setup.space.wrapped(nodes[node] + moves[node])).distance);
            }
        }
    }
    return depths;
}

std::vector<std::string> misfits(const Setup& setup, const Solver& solver, const std::vector<double>& depths_before) {
    std::vector<std::string> found;
    if (!solver.scene().bodies.are_present) {
        return found;
    }
    const std::vector<double> depths = depths_in_planes(setup, solver);
    const Surroundings around = solver.surroundings();
    const Meshes& meshes = around.meshes(setup);
    std::size_t pair = 0;
    std::size_t surface = setup.walls.size();
    for (const SolidBody& body : setup.solids) {
        for (const int plane : body.planes) {
            if (depths[pair] > depths_before[pair] + body.slight_length()) {
                found.push_back(fmt::format("{} is {} deep in the wall {}, which will throw it out", body.name,
                                            readable(depths[pair], units::length), setup.settings.walls[plane].name));
            }
            ++pair;
        }
        const auto inside = std::ranges::count_if(around.grains, [&](const Place& grain) {
            return is_within(around.walls[surface], meshes.triangles.data(), meshes.nodes.data(), setup.space,
                             grain.centre);
        });
        if (inside > 0) {
            found.push_back(fmt::format("{} has grains shut inside it: {}", body.name, inside));
        }
        ++surface;
    }
    return found;
}

} // namespace lockstep::granular
