#include "engine/scenario/one_of.hpp"
#include "physics/relaxation/settings.hpp"

namespace lockstep::relaxation {
namespace {

constexpr const char* per_width = "N/m";
constexpr Range divisions{1, 1e8};
constexpr Range parts_of_stage{1, 1e5};

Type<Triple> place() {
    return array_of_values<3>(quantity(units::length));
}

Type<Formula> over_space(const std::string& unit) {
    return formula(unit, {"x", "y", "z"});
}

Type<SetNames> set_names() {
    return one_or_more(text());
}

void add_placing(Keys<MeshSettings>& keys) {
    using Own = MeshSettings;
    keys.add("z", &Own::z, over_space(units::length)).help("Replaces the height of each node.");
    keys.add("origin", &Own::origin, place()).otherwise("[0, 0, 0]").help("Then shifts the mesh.");
    keys.add("weld", &Own::weld, quantity(units::length, positive))
        .help("Joins its nodes that are this close to each other, or to those of earlier meshes. The first stays.");
    keys.add("layers", &Own::layers, count({1, 2}))
        .otherwise("1")
        .help("2 adds a mirror image in z that shares the boundary, as for a cushion. Gives M.upper and M.lower.");
}

Type<MeshSettings> mesh_keys() {
    using Own = MeshSettings;
    Keys<Own> file;
    file.include(&Own::file, input_file_keys(units::length));
    file.add("up", &Own::is_y_up, choice<bool>({{"z", false}, {"y", true}}))
        .otherwise("z")
        .help("The file's upward axis. With y, (x, y, z) becomes (x, -z, y).");
    file.add("groups", &Own::groups, text()).help("A VTK array of whole numbers on the cells. A 3 gives the set M.3.");
    Keys<Own> tables;
    tables.add("nodes", &Own::nodes, input_file(units::length))
        .help("A table with id, x, y, z and perhaps fixed. Those where fixed is 1 are the set M.fixed.");
    tables.add("edges", &Own::edges, input_file(units::length))
        .help("A table with the ids start and end, and any other columns.");
    Keys<Own> grid;
    grid.add("size", &Own::size, pair_of(quantity(units::length, positive))).help("Along x and y, round the origin.");
    grid.add("corners", &Own::corners, array_of_values<4>(place()))
        .help("In place of size: south-west, south-east, north-east and north-west.");
    grid.add("divisions", &Own::divisions, pair_of(count(divisions)))
        .help("Along u and v. Gives M.south, M.east, M.north, M.west, M.corners, and inside M.lines_u and M.lines_v.");
    Keys<Own> disc;
    disc.add("radius", &Own::radius, quantity(units::length, positive)).help("Round the origin, with normals along z.");
    disc.add("rings", &Own::rings, count(divisions)).help("Ring k has 6 k nodes.");
    Keys<Own> tube;
    tube.add("radii", &Own::radii, pair_of(quantity(units::length, positive))).help("At the bottom and at the top.");
    tube.add("height", &Own::height, quantity(units::length, not_negative)).help("From z = 0. With 0 it is flat.");
    tube.add("divisions", &Own::divisions, pair_of(count({3, divisions.high}), count(divisions)))
        .help("Around and along. The normals point outward. Gives M.bottom and M.top.");
    std::vector<Variant<Own, Own::Type>> types{{"file", Own::Type::file, file},
                                               {"tables", Own::Type::tables, tables},
                                               {"grid", Own::Type::grid, grid},
                                               {"disc", Own::Type::disc, disc},
                                               {"tube", Own::Type::tube, tube}};
    for (auto& type : types) {
        add_placing(type.keys);
    }
    return with_file(variants(&Own::type, types, "file"));
}

Type<NodeSettings> node_keys() {
    Keys<NodeSettings> keys;
    keys.add("at", &NodeSettings::at, place()).help("A new node, or the one that lies within 0.1 um.");
    keys.add("near", &NodeSettings::near, place()).help("The nearest node of the input. The first wins a tie.");
    return with_one_of(keys.section(), {"at", "near"});
}

Type<SetSettings> set_keys() {
    Keys<SetSettings> keys;
    keys.add("of", &SetSettings::of, set_names()).help("The sets that it is taken from.");
    keys.add("where", &SetSettings::where, over_space(units::none))
        .otherwise("1")
        .help("It has the nodes at which this is not zero, and the edges and faces at whose centres it is not.");
    return keys.section();
}

Type<MaterialSettings> material_keys() {
    using Own = MaterialSettings;
    Keys<Own> line;
    line.add("axial_stiffness", &Own::axial_stiffness, quantity("N", positive)).help("EA.");
    line.add("youngs_modulus", &Own::youngs_modulus, quantity("Pa", positive)).help("With area, in place of that.");
    line.add("area", &Own::area, quantity(units::area, positive)).help("Of the cross-section.");
    line.add("mass_per_length", &Own::mass, quantity("kg/m", not_negative)).otherwise("0").help("When unstressed.");
    Keys<Own> foil;
    foil.add("youngs_modulus", &Own::youngs_modulus, quantity("Pa", positive)).required().help("Of the foil.");
    foil.add("thickness", &Own::thickness, quantity(units::length, positive)).help("Of the foil.");
    foil.add("poisson_ratio", &Own::poisson_ratio, quantity(units::none, {-1, 0.99, true})).help("Of the foil.");
    Keys<Own> woven;
    woven.add("warp_stiffness", &Own::warp_stiffness, quantity(per_width, positive)).help("With the weft free.");
    woven.add("weft_stiffness", &Own::weft_stiffness, quantity(per_width, positive)).help("With the warp free.");
    woven.add("shear_stiffness", &Own::shear_stiffness, quantity(per_width, positive)).help("Between the two.");
    woven.add("poisson_ratio", &Own::poisson_ratio, quantity(units::none))
        .help("The weft's shrinkage under a pull along the warp. Its square is below warp over weft stiffness.");
    for (Keys<Own>* keys : {&foil, &woven}) {
        keys->add("mass_per_area", &Own::mass, quantity("kg/m^2", not_negative))
            .otherwise("0")
            .help("On the reference shape.");
    }
    return variants<Own, Own::Type>(&Own::type, {{"line", Own::Type::line, line},
                                                 {"isotropic", Own::Type::isotropic, foil},
                                                 {"orthotropic", Own::Type::orthotropic, woven}});
}

Type<LineValue> line_value(const std::string& unit) {
    Keys<LineValue> keys;
    keys.add("column", &LineValue::column, text()).help("Of the table of edges.");
    keys.add("unit", &LineValue::unit, text()).help("Of that column, if its heading has none.");
    const Type<Formula> alone = over_space(unit);
    return alone_or_map(
        alone.shape,
        [alone](Node& node, LineValue& value, Reading& reading) { alone.read(node, value.formula, reading); },
        keys.section());
}

Type<LineSettings> line_keys(bool is_cable) {
    using Own = LineSettings;
    Keys<Own> keys;
    keys.add("material", &Own::material, text()).help("One of type line.");
    keys.add("set", &Own::set, set_names()).help("It has the edges of these sets.");
    keys.add("between", &Own::between, list_of(pair_of(text()))).help("In place of set: pairs of named nodes.");
    keys.add("segments", &Own::segments, count({1, is_cable ? divisions.high : 1}))
        .otherwise("1")
        .help(is_cable ? "Each edge or pair is cut into so many. The new nodes are not tied to a membrane."
                       : "A strut has one, since more would buckle.");
    keys.add("tension", &Own::tension, line_value("N"))
        .help(is_cable ? "On the input shape, and the aim of form finding."
                       : "On the input shape. It is negative for a push.");
    if (is_cable) {
        keys.add("force_density", &Own::force_density, line_value(per_width))
            .help("In place of that: the tension over the length of each segment.");
    }
    keys.add("unstressed_length", &Own::unstressed_length, quantity(units::length, positive))
        .help("In place of a force: of the whole group. By default it is unstressed as it is drawn.");
    std::vector<std::string> prestresses{"tension", "unstressed_length"};
    prestresses.insert(prestresses.begin() + 1, is_cable ? 1 : 0, "force_density");
    return with_one_of(with_one_of(keys.section(), {"set", "between"}), prestresses, 0);
}

Type<Stress> prestress() {
    const Type<double> value = quantity(per_width, not_negative);
    Keys<Stress> keys;
    keys.add("warp", &Stress::warp, value).help("Along the warp.");
    keys.add("weft", &Stress::weft, value).help("Across it.");
    const auto read_even = [value](Node& node, Stress& stress, Reading& reading) {
        value.read(node, stress.warp, reading);
        stress.weft = stress.warp;
    };
    return alone_or_map(value.shape, read_even, keys.section());
}

Type<MembraneSettings> membrane_keys() {
    using Own = MembraneSettings;
    Keys<Own> keys;
    keys.add("set", &Own::set, set_names()).help("It has the faces of these sets.");
    keys.add("material", &Own::material, text()).help("An isotropic or orthotropic one.");
    keys.add("wrinkling", &Own::wrinkling, flag()).otherwise("true").help("If false, it carries compression too.");
    keys.add("prestress", &Own::prestress, prestress())
        .otherwise("0")
        .help("On the input shape, and the aim of form finding, which needs it above 0.");
    keys.add("warp", &Own::warp, array_of_values<3>(over_space(units::none)))
        .help("A direction, which is projected on each face. It is needed if the material or the prestress has one.");
    return keys.section();
}

Type<Held> axes() {
    const Type<std::string> words = word({"xyz", "x", "y", "z", "xy", "xz", "yz", "zx"});
    return {words.shape, [words](Node& node, Held& held, Reading& reading) {
                std::string letters;
                words.read(node, letters, reading);
                for (const char letter : letters) {
                    held.axes |= 1 << (letter - 'x');
                }
            }};
}

Type<SupportSettings> support_keys() {
    Keys<SupportSettings> keys;
    keys.add("set", &SupportSettings::set, set_names()).help("It holds the nodes of these sets.");
    keys.add("fix", &SupportSettings::fix, axes())
        .otherwise("xyz")
        .help("The components that it holds. One that is held twice counts for the first support.");
    return keys.section();
}

Type<ChamberSettings> chamber_keys() {
    Keys<ChamberSettings> keys;
    keys.add("set", &ChamberSettings::set, set_names())
        .help("Its faces, with their normals outward. Open edges must be held in one plane.");
    return keys.section();
}

Type<LoadSettings> load_keys() {
    using Own = LoadSettings;
    Keys<Own> point;
    point.add("set", &Own::set, set_names()).help("The nodes or faces that it acts on.");
    Keys<Own> pressure = point;
    Keys<Own> snow = point;
    Keys<Own> move = point;
    point.add("force", &Own::vector, array_of_values<3>(over_space("N"))).help("On each node.");
    pressure.add("value", &Own::value, over_space("Pa")).help("Along the normal, which follows the surface.");
    snow.add("value", &Own::value, over_space("Pa")).help("Downward, on the plan area of the reference shape.");
    move.add("by", &Own::vector, array_of_values<3>(over_space(units::length))).help("It shifts the held components.");
    Keys<Own> weight;
    weight.add("gravity", &Own::gravity, array_of_values<3>(quantity("m/s^2")))
        .otherwise("[0, 0, -9.81 m/s^2]")
        .help("On everything. Nothing has weight without this load.");
    Keys<Own> shorten;
    shorten.add("cable", &Own::cable, text()).help("A group of cables.");
    shorten.add("by", &Own::length, quantity(units::length)).help("Taken out of the whole group's unstressed length.");
    return variants<Own, Own::Type>(&Own::type, {{"point", Own::Type::point, point},
                                                 {"pressure", Own::Type::pressure, pressure},
                                                 {"snow", Own::Type::snow, snow},
                                                 {"self_weight", Own::Type::self_weight, weight},
                                                 {"move", Own::Type::move, move},
                                                 {"shorten", Own::Type::shorten, shorten}});
}

Type<AirSettings> air_keys() {
    using Own = AirSettings;
    Keys<Own> given;
    given.add("pressure", &Own::pressure, quantity("Pa", {-atmosphere, maths::infinity, true}))
        .help("Above that of the atmosphere.");
    return variants<Own, Own::Type>(&Own::type,
                                    {{"pressure", Own::Type::pressure, given}, {"sealed", Own::Type::sealed}});
}

Type<StageSettings> stage_keys() {
    using Own = StageSettings;
    Keys<Own> finding;
    finding.add("from", &Own::from, text())
        .help("The earlier stage at whose end it starts; by default the one before.");
    finding.add("loads", &Own::loads, named(quantity(units::none)))
        .optional()
        .help("The total factor of each load. One that is not named is zero.");
    finding.add("chambers", &Own::chambers, named(air_keys()))
        .optional()
        .help("A chamber is at first at 0 Pa, and keeps its setting. Only an analysis may seal it.");
    Keys<Own> analysis = finding;
    finding.add("updates", &Own::parts, count(parts_of_stage))
        .otherwise("1")
        .help("Passes, each with the last shape as its reference.");
    analysis.add("increments", &Own::parts, count(parts_of_stage))
        .otherwise("1")
        .help("Equal parts in which the factors and pressures change.");
    return variants<Own, Own::Type>(
        &Own::type, {{"form_finding", Own::Type::form_finding, finding}, {"analysis", Own::Type::analysis, analysis}});
}

} // namespace

Type<Settings> model_keys() {
    Keys<Settings> solver;
    solver.add("tolerance", &Settings::tolerance, quantity(units::none, {0, 1, true}))
        .otherwise("1e-6")
        .help("Of the residual: the forces out of balance, over the loads, the reactions or the largest line force.");
    solver.add("max_iterations", &Settings::max_iterations, count({1}))
        .otherwise("2000000")
        .help("For each increment or pass. The run fails there.");
    Keys<Settings> keys;
    keys.add("meshes", &Settings::meshes, named(mesh_keys()))
        .optional()
        .help("A mesh M is a set. With faces it gives M.boundary, M.interior and M.edges. A file needs its unit.");
    keys.add("nodes", &Settings::nodes, named(node_keys())).optional().help("Each is a set, and has results.");
    keys.add("sets", &Settings::sets, named(set_keys())).optional().help("Parts of other sets.");
    keys.add("materials", &Settings::materials, named(material_keys())).help("Linear elastic.");
    keys.add("cables", &Settings::cables, named(line_keys(true))).optional().help("Lines that cannot push.");
    keys.add("struts", &Settings::struts, named(line_keys(false))).optional().help("Lines that push and pull.");
    keys.add("membranes", &Settings::membranes, named(membrane_keys())).optional().help("Faces that cannot bend.");
    keys.add("supports", &Settings::supports, named(support_keys())).optional().help("Nodes that are held.");
    keys.add("chambers", &Settings::chambers, named(chamber_keys())).optional().help("Bodies of air.");
    keys.add("loads", &Settings::loads, named(load_keys()))
        .optional()
        .help("They act where a stage names them. Formulas are taken on the reference shape.");
    keys.add("stages", &Settings::stages, named(stage_keys())).help("They run in this order.");
    keys.add("solver", solver.section()).otherwise("{}").help("When to stop.");
    return keys.section();
}

} // namespace lockstep::relaxation
