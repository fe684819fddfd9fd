// The order of the set-up, the stages, and the warnings about the whole.
#include "physics/relaxation/setup/assembly.hpp"

#include "engine/compute/connected_parts.hpp"
#include "engine/compute/meanwhile.hpp"
#include "engine/scenario/text.hpp"
#include "engine/scenario/vector_text.hpp"
#include "physics/relaxation/outputs.hpp"
#include "physics/relaxation/setup/node_finder.hpp"
#include "physics/relaxation/solver/load_case.hpp"

namespace lockstep::relaxation {
namespace {

constexpr std::size_t most_groups = 65000; ///< of membranes, and of chambers

void set_factors(const Assembly& assembly, const StageSettings& settings, Stage& stage, const std::string& path) {
    const auto& loads = assembly.settings.loads;
    stage.factors.assign(loads.size(), 0);
    for (const Named<double>& factor : settings.loads) {
        assembly.reading.attempt(path + ".loads." + factor.name, [&] {
            const int load = require_name(factor.name, names_in(loads), "load");
            if (stage.finds_form && !loads[load].value.is_force()) {
                throw InputError("form finding takes no move and no shorten", "put it in an analysis");
            }
            stage.factors[load] = factor.value;
        });
    }
}

void set_pressures(const Assembly& assembly, const StageSettings& settings, Stage& stage, const std::string& path) {
    const Structure& structure = assembly.structure;
    const auto& chambers = assembly.settings.chambers;
    stage.pressures = stage.from < 0 ? std::vector<std::optional<double>>(chambers.size(), 0.0)
                                     : structure.stages[stage.from].pressures;
    for (const Named<AirSettings>& air : settings.chambers) {
        assembly.reading.attempt(path + ".chambers." + air.name, [&] {
            const bool is_sealed = air.value.type == AirSettings::Type::sealed;
            stage.pressures[require_name(air.name, names_in(chambers), "chamber")] =
                is_sealed ? std::nullopt : std::optional(air.value.pressure);
        });
    }
    for (std::size_t chamber = 0; chamber < chambers.size(); ++chamber) {
        if (!stage.pressures[chamber] && stage.finds_form) {
            throw InputError(fmt::format("the chamber {} is sealed, which only an analysis allows",
                                         in_quotes(chambers[chamber].name)),
                             "give it a pressure in this stage");
        }
        if (!stage.pressures[chamber] && stage.from < 0) {
            sealed_gas(structure, chamber, structure.positions, 0);
        }
    }
}

/// A cable whose length form finding may have changed is checked when the stage runs.
void check_lengths_are_left(const Structure& structure, const Stage& stage) {
    bool follows_form_finding = false;
    for (int earlier = stage.from; earlier >= 0; earlier = structure.stages[earlier].from) {
        follows_form_finding = follows_form_finding || structure.stages[earlier].finds_form;
    }
    for (int group = 0; group < std::ssize(structure.line_groups); ++group) {
        if (!follows_form_finding || structure.line_groups[group].given == LineGroup::Given::length) {
            share_left(structure, group, structure.unstressed_lengths, stage.factors);
        }
    }
}

void add_stage(Assembly& assembly, const Named<StageSettings>& named, const std::string& path) {
    const StageSettings& settings = named.value;
    std::vector<Stage>& stages = assembly.structure.stages;
    const auto number = int(stages.size());
    Stage& stage =
        stages.emplace_back(Stage{named.name, settings.finds_form(), int(settings.parts), number - 1, {}, {}});
    stage.pressures.assign(assembly.settings.chambers.size(), 0.0);
    if (settings.from) {
        std::vector<std::string> earlier = names_in(assembly.settings.stages);
        earlier.resize(number);
        assembly.reading.attempt(path + ".from",
                                 [&] { stage.from = require_name(*settings.from, earlier, "earlier stage"); });
    }
    set_factors(assembly, settings, stage, path);
    set_pressures(assembly, settings, stage, path);
    check_lengths_are_left(assembly.structure, stage);
    if (starts_result_names(named.name)) {
        throw InputError(fmt::format("a stage cannot be called {}, since the names of results start with that",
                                     in_quotes(named.name)));
    }
    for (const auto& [name, membrane] : assembly.settings.membranes) {
        if (stage.finds_form && std::min(membrane.prestress.warp, membrane.prestress.weft) <= 0) {
            assembly.reading.error("model.membranes." + name + ".prestress", "form finding needs it above 0",
                                   "give the stress that the shape is to have, as in prestress: 2 kN/m");
        }
    }
}

void warn_of_idle_parts(const Assembly& assembly) {
    const Settings& settings = assembly.settings;
    for (const Named<LoadSettings>& load : settings.loads) {
        if (std::none_of(settings.stages.begin(), settings.stages.end(),
                         [&](const auto& stage) { return place_of(load.name, stage.value.loads) >= 0; })) {
            assembly.reading.warn("model.loads." + load.name, "no stage names it, so it never acts");
        }
    }
    for (std::size_t index = 0; index < settings.nodes.size(); ++index) {
        if (const int node = assembly.structure.named_nodes[index]; !assembly.structure.is_used(node)) {
            assembly.reading.warn(
                "model.nodes." + settings.nodes[index].name,
                fmt::format("no element uses the {}, so it never moves", assembly.place_of_node(node)));
        }
    }
}

/// Those of a second layer may lie on the first.
std::vector<int> coincident_nodes(const Assembly& assembly) {
    const Structure& structure = assembly.structure;
    const std::vector<double> edges = shortest_edges(structure, structure.positions);
    NodeFinder finder(structure.positions, structure.positions.size(),
                      0.01 * *std::min_element(edges.begin(), edges.end()));
    std::vector<int> nodes;
    std::set_difference(structure.used_nodes.begin(), structure.used_nodes.end(), assembly.geometry.mirrored.begin(),
                        assembly.geometry.mirrored.end(), std::back_inserter(nodes));
    std::vector<int> doubles;
    for (const int node : nodes) {
        finder.first_near(structure.positions[node]) < 0 ? finder.add(node) : doubles.push_back(node);
    }
    return doubles;
}

void warn_of_coincident_nodes(const Assembly& assembly, const std::vector<int>& doubles) {
    if (!doubles.empty()) {
        assembly.reading.warn("model",
                              fmt::format("nodes lie on others without being joined to them ({} in all, as the "
                                          "{}); to join them, give the mesh a distance as weld",
                                          doubles.size(), assembly.place_of_node(doubles[0])));
    }
}

void warn_of_loose_parts(const Assembly& assembly) {
    const Structure& structure = assembly.structure;
    ConnectedParts parts(structure.positions.size());
    const auto join = [&](const auto& elements) {
        for (const auto& element : elements) {
            parts.join(element.nodes);
        }
    };
    join(structure.lines);
    join(structure.triangles);
    std::vector<bool> is_held(structure.positions.size());
    for (const Hold& hold : structure.holds) {
        is_held[parts.part_of(hold.node)] = true;
    }
    std::vector<int> loose;
    std::copy_if(structure.used_nodes.begin(), structure.used_nodes.end(), std::back_inserter(loose),
                 [&](int node) { return parts.part_of(node) == node && !is_held[node]; });
    if (!loose.empty()) {
        assembly.reading.warn("model",
                              fmt::format("the part with the {} has no support{}, so it comes to rest only if "
                                          "its loads balance",
                                          assembly.place_of_node(loose[0]),
                                          loose.size() > 1 ? fmt::format(", like {} more", loose.size() - 1) : ""));
    }
}

void drop_idle_holds(Assembly& assembly) {
    Structure& structure = assembly.structure;
    std::erase_if(structure.holds, [&](const Hold& hold) { return !structure.is_used(hold.node); });
    assembly.for_each("supports", assembly.settings.supports, [&](const auto& support, const std::string&) {
        const std::vector<int> nodes = assembly.geometry.union_of(support.value.set).nodes;
        if (std::none_of(nodes.begin(), nodes.end(), [&](int node) { return structure.is_used(node); })) {
            throw InputError(
                fmt::format("it holds nothing, since no element uses the {}", assembly.place_of_node(nodes[0])),
                "to name a node of a mesh, use near");
        }
    });
}

using Step = void (*)(Assembly&);

/// The steps of a row are all taken, so that their errors are shown together. A row needs those before it to be free of
/// errors. Returns whether all were taken.
bool take_steps(Assembly& assembly, const std::vector<std::vector<Step>>& rows) {
    for (const std::vector<Step>& row : rows) {
        if (!assembly.reading.is_sound("model")) {
            return false;
        }
        for (const Step step : row) {
            step(assembly);
        }
    }
    return true;
}

} // namespace

std::vector<int> Assembly::nodes_in(const SetNames& sets, const std::string& path) const {
    Set set = geometry.union_of(sets);
    if (set.nodes.empty()) {
        throw InputError("its set has no nodes");
    }
    if (!set.doubt.empty()) {
        reading.warn(path, set.doubt);
    }
    return std::move(set.nodes);
}

std::vector<int> Assembly::faces_in(const SetNames& sets) const {
    Set set = geometry.union_of(sets);
    if (set.faces.empty()) {
        throw InputError("its set has no faces");
    }
    return std::move(set.faces);
}

std::string Assembly::place_of_node(int node) const {
    return fmt::format("node {} at {}", node, place_text(geometry.points[node]));
}

void place_nodes(Assembly& assembly) {
    Structure& structure = assembly.structure;
    for (const int node : structure.used_nodes) {
        structure.box.take(assembly.geometry.points[node]);
    }
    structure.centre = 0.5 * (structure.box.low + structure.box.high);
    structure.positions.reserve(assembly.geometry.points.size());
    for (const Vector& point : assembly.geometry.points) {
        structure.positions.push_back(point - structure.centre);
    }
    structure.named_nodes = assembly.geometry.named_nodes;
    drop_idle_holds(assembly);
}

void add_stages(Assembly& assembly) {
    assembly.for_each("stages", assembly.settings.stages,
                      [&](const auto& stage, const std::string& path) { add_stage(assembly, stage, path); });
}

void build(Structure& structure, Reading& reading) {
    const Settings& settings = structure.settings;
    if (settings.stages.empty()) {
        reading.error("model.stages", "there must be a stage", "add one, as in stages: {loaded: {type: analysis}}");
    }
    if (settings.cables.empty() && settings.struts.empty() && settings.membranes.empty()) {
        reading.error("model", "there must be cables, struts or membranes");
    }
    if (std::max(settings.membranes.size(), settings.chambers.size()) > most_groups) {
        reading.error("model", fmt::format("there may be {} membranes, and as many chambers", most_groups));
    }
    Assembly assembly{settings, reading, structure, geometry_of(settings, reading)};
    if (!take_steps(assembly,
                    {{check_materials}, {add_lines, add_membranes, add_supports}, {add_bare_faces}, {place_nodes}})) {
        return;
    }
    auto doubles = meanwhile(structure.host(), [&] { return coincident_nodes(assembly); });
    for (const Step step : {find_unstressed_lengths, check_warps, add_loads, add_chambers}) {
        step(assembly);
    }
    if (!take_steps(assembly, {{add_stages}})) {
        return;
    }
    if (settings.tolerance > greatest_trusted_residual) {
        reading.warn("model.solver.tolerance",
                     "with so much out of balance, the shapes may be far from their equilibrium");
    }
    warn_of_idle_parts(assembly);
    warn_of_coincident_nodes(assembly, doubles.get());
    warn_of_loose_parts(assembly);
}

} // namespace lockstep::relaxation
