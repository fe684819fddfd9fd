#include "engine/scenario/one_of.hpp"
#include "physics/granular/keys/key_types.hpp"
#include "physics/granular/method/scene.hpp"

namespace lockstep::granular {
namespace {

constexpr Range restitutions{0.01, 1};

Type<DomainSettings> domain_keys() {
    using Own = DomainSettings;
    Keys<Own> keys;
    keys.add("x", &Own::x, interval(units::length)).help("Bounds of the centres. By default there are none.");
    keys.add("y", &Own::y, interval(units::length)).help("The same along y.");
    keys.add("z", &Own::z, interval(units::length)).help("The same along z.");
    keys.add("periodic", &Own::periodic, axes())
        .otherwise("[]")
        .help("Axes with bounds, along which the domain repeats.");
    keys.add("outside", &Own::removes_outside, choice<bool>({{"error", false}, {"remove", true}}))
        .otherwise("error")
        .help("A centre that leaves stops the run, or is deleted and counted in removed_mass.");
    return keys.section();
}

Type<MaterialSettings> material_keys() {
    using Own = MaterialSettings;
    Keys<Own> elastic;
    elastic.add("youngs_modulus", &Own::youngs_modulus, quantity("Pa", positive))
        .help("The step falls with its square root, so bulk flows are often run with 5 to 100 MPa.");
    elastic.add("poisson_ratio", &Own::poisson_ratio, quantity(units::none, {-1, 0.5, true})).help("Of the solid.");
    elastic.add("density", &Own::density, quantity("kg/m^3", positive))
        .help("Of the solid, not of the bulk. Walls need none.");
    return variants<Own, bool>(&Own::is_rigid, {{"elastic", false, elastic}, {"rigid", true}}, "elastic");
}

Type<std::optional<CohesionSettings>> cohesion_keys() {
    using Own = CohesionSettings;
    Keys<Own> dmt;
    dmt.add("work_of_adhesion", &Own::work_of_adhesion, quantity("J/m^2", not_negative))
        .help("Twice the surface energy of like surfaces. The pull is 2 pi R times this.");
    Keys<Own> sjkr;
    sjkr.add("energy_density", &Own::energy_density, quantity("J/m^3", not_negative))
        .help("The pull is 2 pi R times this and the overlap.");
    return or_word("none", variants<Own, bool>(&Own::grows_with_area, {{"dmt", false, dmt}, {"sjkr", true, sjkr}}));
}

Type<ContactSettings> contact_keys() {
    using Own = ContactSettings;
    Keys<Own> keys;
    keys.add("between", &Own::between, or_word("all", pair_of(text())))
        .help("Two materials, or all for every pair that is not listed.");
    keys.add("restitution", &Own::restitution, quantity(units::none, restitutions))
        .help("Of a head-on impact, at any speed.");
    keys.add("friction", &Own::friction, quantity(units::none, not_negative)).help("Against sliding.");
    keys.add("rolling_friction", &Own::rolling_friction, quantity(units::none, not_negative))
        .otherwise("0")
        .help("The torque is at most this times the normal force and R, where 1/R = 1/r1 + 1/r2, and R = r on a wall. "
              "Other codes take other radii, so a value that was calibrated with one need not carry over.");
    keys.add("cohesion", &Own::cohesion, cohesion_keys()).optional().help("A pull that acts while two touch.");
    return keys.section();
}

Type<RegionSettings> region_keys() {
    using Own = RegionSettings;
    Keys<Own> box;
    box.add("x", &Own::x, interval(units::length)).help("From low to high.");
    box.add("y", &Own::y, interval(units::length)).help("From low to high.");
    Keys<Own> cylinder;
    cylinder.add("centre", &Own::centre, pair_of(quantity(units::length))).help("The x and y of its upright axis.");
    cylinder.add("radius", &Own::radius, quantity(units::length, positive)).help("Of the cylinder.");
    for (Keys<Own>* keys : {&box, &cylinder}) {
        keys->add("z", &Own::z, interval(units::length)).help("From low to high.");
    }
    return variants<Own, bool>(&Own::is_cylinder, {{"box", false, box}, {"cylinder", true, cylinder}});
}

/// Laboratories list the coarsest sieve first as often as last.
void put_in_order(std::vector<std::array<double, 2>>& sieve) {
    std::sort(sieve.begin(), sieve.end());
    if (sieve.size() < 2 || sieve.front()[1] != 0 || std::abs(sieve.back()[1] - 1) > 1e-12) {
        throw InputError("the fraction that passes must be 0 at the least size, and 1 at the greatest",
                         "add those sizes: the finest grains set the step, and so the cost");
    }
    const auto is_wrong = [](const auto& a, const auto& b) { return a[0] == b[0] || a[1] > b[1]; };
    if (std::adjacent_find(sieve.begin(), sieve.end(), is_wrong) != sieve.end()) {
        throw InputError("each size must come once, and no more may pass a finer sieve than a coarser one",
                         "give the fraction that passes, not the one that is retained");
    }
}

void require_positive(const RandomValue& diameter) {
    const bool starts_at_location = diameter.law == RandomValue::Law::uniform || !diameter.is_random();
    if (diameter.law != RandomValue::Law::lognormal && diameter.min <= 0 &&
        (starts_at_location ? diameter.location <= 0 : diameter.location < 7 * diameter.scale)) {
        throw InputError(diameter.is_random() ? "a diameter could be drawn that is not above 0" : "it must be above 0",
                         diameter.is_random() ? "add min beside the distribution" : "");
    }
}

Type<DiameterSettings> diameter() {
    using Own = DiameterSettings;
    const Type<RandomValue> random = random_value(units::length);
    Keys<Own> keys;
    keys.add("sieve", &Own::sieve, list_of(pair_of(quantity(units::length, positive), quantity(units::none, {0, 1}))))
        .help("Sizes, each with the fraction of the mass that passes it, from 0 to 1. It is linear in log size.");
    const Type<Own> sieve = keys.section();
    return {{Shape::Kind::any_of, units::length, {}, {}, {random.shape, sieve.shape}},
            [random, sieve](Node& node, Own& own, Reading& reading) {
                const bool is_sieve = node.is_map() && node.find("sieve") != nullptr;
                const auto read = [&] {
                    is_sieve ? sieve.read(node, own, reading) : random.read(node, own.by_number, reading);
                };
                if (reading.attempt(node, read)) {
                    is_sieve ? put_in_order(own.sieve) : require_positive(own.by_number);
                }
            }};
}

Type<GrainSettings> grain_keys() {
    using Own = GrainSettings;
    Keys<Own> single;
    single.add("at", &Own::at, vector_of(units::length)).help("Its centre.");
    Keys<Own> fill;
    Keys<Own> stream;
    for (Keys<Own>* keys : {&fill, &stream}) {
        keys->add("region", &Own::region, region_keys()).help("New grains lie wholly inside it, and overlap nothing.");
    }
    fill.add("count", &Own::count, count({1, most_grains})).help("How many. Give this or one of the next two.");
    fill.add("mass", &Own::mass, quantity("kg", positive)).help("Grains are drawn until they first reach it.");
    fill.add("solid_fraction", &Own::solid_fraction, quantity(units::none, {0, 1, true}))
        .help("Their volume over the region's. Up to about 0.5 can be reached.");
    stream.add("rate", &Own::rate, quantity("kg/s", positive)).help("What a batch has too much, the next has less.");
    stream.add("every", &Own::every, quantity(units::time, positive)).help("Between batches. The first comes at once.");
    Keys<Own> file;
    file.include(&Own::file, input_file_keys(units::length));
    file.add("select", &Own::select, one_or_more(count()))
        .help("Only these types of a dump, or these groups of a run.");
    std::vector<Variant<Own, Own::Type>> types{{"single", Own::Type::single, single},
                                               {"fill", Own::Type::fill, fill},
                                               {"stream", Own::Type::stream, stream},
                                               {"file", Own::Type::file, file}};
    for (auto& [word, type, keys] : types) {
        keys.add("material", &Own::material, text()).help("An elastic one with a density.");
        if (type != Own::Type::file) {
            keys.add("diameter", &Own::diameter, diameter()).help("A random value is by number, and a sieve by mass.");
        }
        keys.add("velocity", &Own::velocity, vector_of(units::speed))
            .help("At the start: by default 0, or the file's.");
        keys.add("spin", &Own::spin, vector_of(units::spin)).help("At the start: by default 0, or the file's.");
        keys.add("fixed", &Own::is_fixed, flag())
            .otherwise("false")
            .help("They keep their velocity and spin, and make a rough wall.");
    }
    const Type<Own> any = with_file(variants(&Own::type, types));
    const Type<Own> counted = with_one_of(any, {"count", "mass", "solid_fraction"});
    return {any.shape, [any, counted](Node& node, Own& own, Reading& reading) {
                const Node* type = node.is_map() ? node.find("type") : nullptr;
                (type != nullptr && is_word(*type, "fill") ? counted : any).read(node, own, reading);
            }};
}

void add_motion(Keys<WallSettings>& keys) {
    using Own = WallSettings;
    keys.add("material", &Own::material, text()).help("It may be rigid.");
    keys.add("centre", &Own::centre, vector_of(units::length))
        .help("About which it turns, and which moves with it. By default point, or where the file's origin has gone.");
    keys.add("velocity", &Own::velocity, signal(units::speed))
        .otherwise(zero)
        .help("Of the centre. For a free coordinate, that at the start.");
    keys.add("spin", &Own::spin, signal(units::spin)).otherwise(zero).help("The same about the centre, as in 30 rpm.");
    keys.add("surface_velocity", &Own::surface_velocity, signal(units::speed))
        .otherwise(zero)
        .help("Of a belt. Its part along the wall drags the grains, and nothing moves.");
    keys.add("free", &Own::free, list_of(choice<int>({{"x", 0}, {"y", 1}, {"z", 2}, {"rx", 3}, {"ry", 4}, {"rz", 5}})))
        .otherwise("[]")
        .help("The coordinates that follow the grains, gravity and force. Their axes stay fixed in space.");
    keys.add("mass", &Own::mass, quantity("kg", positive)).help("Needed if x, y or z is free.");
    keys.add("inertia", &Own::inertia, vector_of("kg m^2", positive))
        .help("About the centre and the axes of the start. Needed if rx, ry or rz is free.");
    keys.add("force", &Own::force, signal("N")).otherwise(zero).help("On the centre, beside its weight.");
}

Type<WallSettings> wall_keys() {
    using Own = WallSettings;
    Keys<Own> plane;
    plane.add("point", &Own::point, vector_of(units::length)).help("Any on the plane.");
    plane.add("normal", &Own::direction, direction()).help("It acts on the centres on this side.");
    Keys<Own> cylinder;
    cylinder.add("point", &Own::point, vector_of(units::length)).help("Any on the axis.");
    cylinder.add("axis", &Own::direction, direction()).help("It has no ends, and acts on the centres inside it.");
    cylinder.add("radius", &Own::radius, quantity(units::length, positive)).help("Of its inner side.");
    Keys<Own> mesh;
    mesh.include(&Own::file, input_file_keys(units::length));
    mesh.add("rotate", &Own::rotate, turn_keys()).help("Turns the mesh, which is an STL file with a unit.");
    mesh.add("translate", &Own::point, vector_of(units::length)).otherwise(zero).help("Then shifts it.");
    std::vector<Variant<Own, WallType>> types{
        {"plane", WallType::plane, plane}, {"cylinder", WallType::cylinder, cylinder}, {"mesh", WallType::mesh, mesh}};
    for (auto& type : types) {
        add_motion(type.keys);
    }
    return with_file(variants(&Own::type, types));
}

using Change = std::function<void(ContactSettings&)>;

Change change_of_cohesion(const std::string& key, Node& node, Reading& reading) {
    if (key == "cohesion") {
        std::optional<CohesionSettings> cohesion;
        cohesion_keys().read(node, cohesion, reading);
        return [cohesion](ContactSettings& contact) { contact.cohesion = cohesion; };
    }
    const bool grows = key == "cohesion.energy_density";
    const double value = read_quantity(node, grows ? "J/m^3" : "J/m^2", reading, not_negative);
    return [grows, value](ContactSettings& contact) {
        if (contact.cohesion && contact.cohesion->grows_with_area != grows) {
            throw InputError("the contact has the other type of cohesion", "set the whole of cohesion, with its type");
        }
        contact.cohesion = {grows, grows ? 0 : value, grows ? value : 0};
    };
}

Change change_of(const std::string& key, Node& node, Reading& reading) {
    using Own = ContactSettings;
    const std::vector<std::string> keys{"restitution",
                                        "friction",
                                        "rolling_friction",
                                        "cohesion",
                                        "cohesion.work_of_adhesion",
                                        "cohesion.energy_density"};
    const int place = require_name(key, keys, "key of a contact that a stage can set, called");
    if (key.starts_with("cohesion")) {
        return change_of_cohesion(key, node, reading);
    }
    const double value = read_quantity(node, units::none, reading, place == 0 ? restitutions : not_negative);
    const auto member = std::array{&Own::restitution, &Own::friction, &Own::rolling_friction}.at(place);
    return [member, value](Own& contact) { contact.*member = value; };
}

/// A path may be one key with dots, or maps within maps.
void read_changes(Node& map, const std::string& above, std::vector<ContactChange>& changes, Reading& reading) {
    require_map(map, reading);
    for (Node& child : map.children) {
        reading.attempt(child, [&] {
            const std::string path = above + child.key;
            const std::vector<std::string_view> parts = split(path, '.');
            if (parts[0] != "contacts" || (parts.size() < 3 && !child.is_map())) {
                throw InputError("a stage can set only keys of contacts", "write it as contacts.NAME.friction: 0.5");
            }
            if (child.is_map() && (parts.size() < 3 || (parts[2] == "cohesion" && child.find("type") == nullptr))) {
                read_changes(child, path + ".", changes, reading);
            } else {
                const std::string key = path.substr(parts[0].size() + parts[1].size() + 2);
                Change change = change_of(key, child, reading);
                changes.push_back({std::string(parts[1]), child.path, std::move(change)});
            }
        });
    }
}

Type<StageSettings> stage_keys() {
    using Own = StageSettings;
    const Type<std::vector<ContactChange>> changes{{Shape::Kind::anything},
                                                   [](Node& node, std::vector<ContactChange>& values,
                                                      Reading& reading) { read_changes(node, "", values, reading); }};
    Keys<Own> keys;
    keys.add("duration", &Own::duration, quantity(units::time, positive))
        .help("The last stage has none, and lasts until the run ends.");
    keys.add("add", &Own::add, list_of(text()))
        .otherwise("[]")
        .help("Grains, walls and solids that are absent until its start. A wall or a stream may come back.");
    keys.add("remove", &Own::remove, list_of(text()))
        .otherwise("[]")
        .help("Those that go at its start. A stream stops, and its grains stay.");
    keys.add("set", &Own::set, changes)
        .optional()
        .help("New values from here on, as in {contacts.sand.friction: 0.5}.");
    keys.add("lower", &Own::lower, named(quantity(units::length, not_negative)))
        .optional()
        .help("Solids or walls that move straight down at its start, until this gap to the nearest grain is left.");
    return keys.section();
}

} // namespace

Type<Settings> model_keys() {
    Keys<ProbeSettings> probe;
    probe.add("region", &ProbeSettings::region, region_keys()).help("A grain counts if its centre is inside.");
    Keys<Settings> keys;
    keys.add("gravity", &Settings::gravity, signal("m/s^2"))
        .otherwise("[0, 0, -9.81 m/s^2]")
        .help("Of the whole scene.");
    keys.add("domain", &Settings::domain, domain_keys()).otherwise("{}").help("Where grains may be. It is no wall.");
    keys.add("materials", &Settings::materials, named(material_keys())).help("Of grains, walls and solids.");
    keys.add("contacts", &Settings::contacts, named(contact_keys()))
        .optional()
        .help("Each pair of materials that can meet needs one.");
    keys.add("grains", &Settings::grains, named(grain_keys()))
        .optional()
        .help("Groups of spheres, which are placed in this order. A run needs grains or solids.");
    keys.add("walls", &Settings::walls, named(wall_keys()))
        .optional()
        .help("Rigid bodies, which do not touch each other. A mesh acts on both its sides.");
    keys.add("solids", &Settings::solids, named(solid_keys()))
        .optional()
        .help("Neo-Hookean bodies. They touch grains, planes and cylinders, but no mesh wall and no solid.");
    keys.add("probes", &Settings::probes, named(probe.section()))
        .optional()
        .help("Regions in which grains are averaged.");
    keys.add("stages", &Settings::stages, named(stage_keys())).otherwise("{run: {}}").help("They run in this order.");
    return keys.section();
}

} // namespace lockstep::granular
