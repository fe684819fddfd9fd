#include "physics/granular/outputs.hpp"

#include "physics/granular/analysis/series.hpp"

namespace lockstep::granular {
namespace {

using When = FieldOutput::When;

void add_fields(Outputs& outputs, bool has_walls) {
    outputs.parts = {
        {"grains", "grain", "position", 1}, {"walls", "triangle", "walls", 3}, {"contacts", "contact", "contacts", 2}};
    outputs.fields = {
        {"position", units::length, When::always, "Of a grain's centre, wrapped into a periodic domain.", 3},
        {"radius", units::length, When::always, "Of a grain."},
        {"id", units::none, When::always, "From 0, in the order in which the grains were added."},
        {"group", units::none, When::by_default, "From 0, in the order of model.grains."},
        {"velocity", units::speed, When::by_default, "Over the last step.", 3},
        {"spin", units::spin, When::by_default, "Over the last step.", 3},
        {"force", "N", When::by_default, "Of all contacts on a grain.", 3},
        {"coordination", units::none, When::by_default, "The grains that touch it."},
        {"stress", "Pa", When::on_request, "The sum of branch i times force j, over its volume; a pull is positive.",
         9},
        {"contacts", units::length, When::on_request, "The centres of two grains that touch.", 6, true, 2},
        {"normal_force", "N", When::on_request, "Of such a contact, less its cohesion. Each brings the other.", 1, true,
         2}};
    if (has_walls) {
        outputs.fields.insert(
            outputs.fields.end(),
            {{"walls", units::length, When::always, "The corners of a wall's triangle, as it is posed.", 9, true, 1},
             {"wall", units::none, When::always, "Of such a triangle: from 0, in the order of model.walls.", 1, true,
              1},
             {"pressure", "Pa", When::by_default, "The normal forces on it at that instant, over its area.", 1, true,
              1}});
    }
}

void add_fields_of_solids(Outputs& outputs) {
    constexpr int part = 3;
    outputs.parts.push_back({"solids", "element", "nodes", 8, "elements"});
    outputs.fields.insert(
        outputs.fields.end(),
        {{"nodes", units::length, When::always, "Where the nodes of the solids that are present now lie.", 3, false,
          part},
         {"elements", units::none, When::always, "The nodes of a hexahedron: from 0, in the order of VTK.", 8, true,
          part},
         {"solid", units::none, When::always, "Of an element: from 0, in the order of model.solids.", 1, true, part},
         {"displacement", units::length, When::by_default, "Of a node.", 3, false, part},
         {"solid_velocity", units::speed, When::by_default,
          "Of a node. It is velocity in the .vtu file, and comes with that field too.", 3, false, part, "velocity"},
         {"contact_force", "N", When::by_default, "On a node in the last step, of grains and planes.", 3, false, part},
         {"solid_stress", "Pa", When::by_default,
          "Cauchy's, at an element's centre. It is stress in the .vtu file, and comes with that field too.", 9, true,
          part, "stress"},
         {"von_mises", "Pa", When::by_default, "Of that stress.", 1, true, part}});
}

void add_solids(Outputs& outputs, Variables& series, const Settings& settings) {
    add_fields_of_solids(outputs);
    add(series, "", series_of_contacts());
    for (const auto& [name, solid] : settings.solids) {
        add(series, "solids." + name + ".", series_of_solid(solid));
        add(outputs.results, "solids." + name + ".",
            {{"mass", "kg", "Without a wheel's rim."},
             {"elements", units::none, "A tetrahedron counts as four."},
             {"stable_step", units::time, "1.6 over the highest angular frequency of any element at rest."}});
    }
}

} // namespace

Outputs outputs_of(const Settings& settings) {
    Outputs outputs;
    add_fields(outputs, !settings.walls.empty());
    Variables series = series_of_all();
    for (const auto& [name, group] : settings.grains) {
        const bool is_single = group.type == GrainSettings::Type::single;
        add(series, "grains." + name + ".", series_of_group(is_single));
        outputs.curves.push_back({"grains." + name + ".passing",
                                  units::none,
                                  {"diameter", units::length},
                                  "The fraction of the mass that is finer, of all its grains that were added."});
        if (is_single) {
            add(outputs.results, "grains." + name + ".",
                {{"peak_force", "N", "Of a single grain's contacts together, at any step."},
                 {"peak_overlap", units::length, "Of a single grain, at any step."},
                 {"contact_time", units::time, "For which a single grain has touched anything."}});
        }
    }
    for (const auto& wall : settings.walls) {
        add(series, "walls." + wall.name + ".", series_of_wall());
    }
    for (const auto& probe : settings.probes) {
        add(series, "probes." + probe.name + ".", series_of_probe());
    }
    if (!settings.solids.empty()) {
        add_solids(outputs, series, settings);
    }
    for (const auto& stage : settings.stages) {
        outputs.results.push_back(
            {"stages." + stage.name + ".step", units::time,
             "Its grain_steps_per_second, element_steps_per_second and list_builds are under timing."});
    }
    for (const Variable& one : series) {
        outputs.results.push_back({one.name, one.unit, "The last value of that series."});
    }
    outputs.series.push_back({{"time", units::time}, series});
    return outputs;
}

Outputs possible_outputs() {
    Settings settings;
    settings.grains = {{"NAME"}};
    settings.walls = {{"NAME"}};
    settings.probes = {{"NAME"}};
    settings.stages = {{"NAME"}};
    SolidSettings solid;
    solid.type = SolidSettings::Type::mesh;
    VolumeMesh mesh;
    mesh.groups["NAME"] = {};
    solid.source = std::make_shared<VolumeMesh>(mesh);
    solid.supports = {{"NAME"}};
    solid.wheel.emplace();
    settings.solids = {{"NAME", solid}};
    Outputs outputs = outputs_of(settings);
    outputs.results.resize(outputs.results.size() - outputs.series[0].series.size());
    outputs.results.push_back({"SERIES", "", "Each series gives a result of its name: its last value."});
    return outputs;
}

} // namespace lockstep::granular
