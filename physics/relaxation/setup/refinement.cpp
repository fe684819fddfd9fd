#include "physics/relaxation/setup/refinement.hpp"

#include <set>

namespace lockstep::relaxation {
namespace {

using MeshType = MeshSettings::Type;

/// The sets of meshes and nodes from which some sets are taken.
std::set<std::string> origins_of(SetNames waiting, const Settings& settings) {
    std::set<std::string> seen;
    while (!waiting.empty()) {
        const std::string name = std::move(waiting.back());
        waiting.pop_back();
        if (const int place = place_of(name, settings.sets); seen.insert(name).second && place >= 0) {
            const SetNames& parents = settings.sets[place].value.of;
            waiting.insert(waiting.end(), parents.begin(), parents.end());
        }
    }
    std::erase_if(seen, [&](const std::string& name) { return place_of(name, settings.sets) >= 0; });
    return seen;
}

/// Whether some sets are taken from a mesh, by way of any but these parts of it.
bool draws_on(const std::string& mesh, const SetNames& sets, const Settings& settings,
              const std::set<std::string>& except = {}) {
    return std::ranges::any_of(origins_of(sets, settings), [&](const std::string& origin) {
        return origin == mesh || (origin.starts_with(mesh + ".") && !except.contains(origin.substr(mesh.size() + 1)));
    });
}

/// Empty if the mesh can be made finer.
std::string why_kept(const Named<MeshSettings>& mesh, const Settings& settings) {
    if (mesh.value.type == MeshType::file || mesh.value.type == MeshType::tables) {
        return "it comes from a file";
    }
    const std::set<std::string> borders{"boundary", "south", "east", "north", "west", "bottom", "top"};
    for (const auto& [name, cables] : settings.cables) {
        if (cables.set && draws_on(mesh.name, *cables.set, settings, borders)) {
            return "a finer one might have more cables " + name;
        }
    }
    for (const auto& [name, struts] : settings.struts) {
        if (struts.set && draws_on(mesh.name, *struts.set, settings)) {
            return "a finer one would have more struts " + name;
        }
    }
    for (const auto& [name, load] : settings.loads) {
        if (load.type == LoadSettings::Type::point && draws_on(mesh.name, load.set, settings, {"corners"})) {
            return "the load " + name + " acts on each node";
        }
    }
    return "";
}

/// A force density is that of a segment, so it must rise as those get shorter.
void refine_cables(const Named<LineSettings>& cables, bool is_on_finer_mesh, Refinement& refinement) {
    const std::string path = "model.cables." + cables.name;
    if (const auto& density = cables.value.force_density; density && !density->column.empty()) {
        refinement.kept.push_back("the cables " + cables.name +
                                  " keep their segments, whose force densities are listed");
        return;
    }
    refinement.keys.push_back({path + ".segments", 2});
    refinement.keys.push_back({path + ".force_density", is_on_finer_mesh ? 4.0 : 2.0});
}

} // namespace

Refinement refinement_of(const Settings& settings) {
    Refinement refinement{.counters = {"iterations", "residual", "slack_count"},
                          .solver_error = 10 * settings.tolerance};
    const bool has_seam =
        std::ranges::any_of(settings.meshes, [](const auto& mesh) { return mesh.value.weld.has_value(); }) &&
        std::ranges::any_of(settings.meshes, [&](const auto& mesh) { return !why_kept(mesh, settings).empty(); });
    std::vector<std::string> finer_meshes;
    for (const auto& mesh : settings.meshes) {
        std::string why = why_kept(mesh, settings);
        why = why.empty() && has_seam ? "it may be welded to another, and their nodes must go on meeting" : why;
        if (!why.empty()) {
            refinement.kept.push_back("the mesh " + mesh.name + " stays as it is, since " + why);
        } else {
            const char* key = mesh.value.type == MeshType::disc ? ".rings" : ".divisions";
            refinement.keys.push_back({"model.meshes." + mesh.name + key, 2});
            finer_meshes.push_back(mesh.name);
        }
    }
    for (const auto& cables : settings.cables) {
        const auto holds_them = [&](const std::string& mesh) {
            return cables.value.set && draws_on(mesh, *cables.value.set, settings);
        };
        refine_cables(cables, std::ranges::any_of(finer_meshes, holds_them), refinement);
    }
    if (!finer_meshes.empty() &&
        std::ranges::any_of(settings.nodes, [](const auto& node) { return node.value.near.has_value(); })) {
        refinement.kept.emplace_back(
            "a node that is given by near may be at another place on a finer mesh; see its position");
    }
    return refinement;
}

} // namespace lockstep::relaxation
