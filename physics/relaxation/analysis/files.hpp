#pragma once

#include "physics/relaxation/analysis/snapshot.hpp"

/// The frames, shapes and tables that a snapshot gives.
namespace lockstep::relaxation {

std::shared_ptr<const MeshCells> cells_of(const Structure& structure);

Mesh mesh_of(const Structure& structure, const State& state, std::shared_ptr<const MeshCells> cells, std::string label);

/// With the fields that the run asks for.
Frame frame_of(const Snapshot& snapshot, Mesh mesh, double time);

std::vector<Values> table_of_reactions(const Snapshot& snapshot);
std::vector<Values> table_of_lines(const Snapshot& snapshot);

} // namespace lockstep::relaxation
