#include "physics/granular/keys/key_types.hpp"

namespace lockstep::granular {
namespace {

constexpr double most_divisions = 1e6;

Type<SupportSettings> support_keys() {
    using Own = SupportSettings;
    Keys<Own> keys;
    keys.add("set", &Own::set, text()).help("Of the solid's nodes.");
    keys.add("fix", &Own::fix, axes()).otherwise("[x, y, z]").help("The components that are prescribed.");
    keys.add("velocity", &Own::velocity, signal(units::speed)).otherwise(zero).help("Of those components.");
    return keys.section();
}

Type<PressureSettings> pressure_keys() {
    using Own = PressureSettings;
    Keys<Own> keys;
    keys.add("set", &Own::set, text()).help("It acts on the outer faces that have all their nodes in the set.");
    keys.add("value", &Own::value, formula("Pa", {"t"})).help("A positive one pushes on them, and follows them.");
    return keys.section();
}

Type<WheelSettings> wheel_keys(bool is_tire) {
    using Own = WheelSettings;
    Keys<Own> keys;
    if (!is_tire) {
        keys.add("centre", &Own::centre, vector_of(units::length))
            .help("On the axle, which lies along y, once the mesh is rotated and translated.");
        keys.add("radius", &Own::radius, quantity(units::length, positive))
            .help("For the slip and the gross traction.");
    }
    keys.add("mass", &Own::mass, quantity("kg", positive)).help("Of the rigid rim, which holds the set rim.");
    keys.add("load", &Own::load, formula("N", {"t"}))
        .help("The whole force on the ground at rest: the rig bears the weight of rim and tire.");
    keys.add("damper", &Own::damper, quantity("N s/m", not_negative))
        .otherwise("0")
        .help("On the axle's vertical speed.");
    keys.add("speed", &Own::speed, formula(units::speed, {"t"})).otherwise("0").help("Of the axle, along x.");
    keys.add("slip", &Own::slip, formula(units::none, {"t"}))
        .otherwise("0")
        .help("Below 1. The rim turns at speed / (radius (1 - slip)), so a negative one brakes.");
    return keys.section();
}

Keys<TireSettings> tire_keys() {
    using Own = TireSettings;
    using Parts = Own::Divisions;
    const auto some = count({1, most_divisions});
    Keys<Parts> divisions;
    divisions.add("around", &Parts::around, count({4, most_divisions})).help("Round the axle.");
    divisions.add("side", &Parts::side, some).help("Along each side.");
    divisions.add("shoulder", &Parts::shoulder, some).help("Round each shoulder.");
    divisions.add("tread", &Parts::tread, some).help("Across the tread.");
    divisions.add("layers", &Parts::layers, some).help("Through the thickness.");
    const auto length = quantity(units::length, positive);
    Keys<Own> keys;
    keys.add("centre", &Own::centre, vector_of(units::length))
        .help("The axle lies along y. The sets are rim, inner and crown.");
    keys.add("radius", &Own::radius, length).help("Of the tread's outer side, before it is inflated.");
    keys.add("width", &Own::width, length).help("Between the outer faces of the sides.");
    keys.add("rim_radius", &Own::rim_radius, length).help("Where the sides begin.");
    keys.add("thickness", &Own::thickness, length).help("Inward from the outer contour.");
    keys.add("shoulder_radius", &Own::shoulder_radius, length).help("Of the quarter circle from a side to the tread.");
    keys.add("tread_material", &Own::tread_material, text())
        .help("Of the tread and the shoulders; by default material.");
    keys.add("divisions", &Own::divisions, divisions.section()).help("Into elements.");
    return keys;
}

/// One name, or a map from sets of elements to names.
Type<SolidSettings> materials_of_mesh() {
    const auto one = text();
    const auto many = named(text());
    return {{Shape::Kind::any_of, "", {}, {}, {one.shape, many.shape}},
            [one, many](Node& node, SolidSettings& own, Reading& reading) {
                node.is_map() ? many.read(node, own.materials_of_sets, reading) : one.read(node, own.material, reading);
            }};
}

void add_loads(Keys<SolidSettings>& keys) {
    using Own = SolidSettings;
    keys.add("velocity", &Own::velocity, vector_of(units::speed))
        .otherwise(zero)
        .help("At the start. A wheel starts with its rim's motion, and takes only z from this.");
    keys.add("damping", &Own::damping, quantity("1/s", not_negative))
        .otherwise("0")
        .help("The force on a node is this times its momentum; for a wheel, that relative to the rim. Twice the lowest "
              "angular frequency brings a solid to rest soonest.");
    keys.add("gravity", &Own::has_weight, flag()).otherwise("true").help("Whether it has weight.");
    keys.add("supports", &Own::supports, named(support_keys())).optional().help("Where two overlap, the later holds.");
    keys.add("pressures", &Own::pressures, named(pressure_keys())).optional().help("Where two overlap, they add up.");
}

} // namespace

Type<SolidSettings> solid_keys() {
    using Own = SolidSettings;
    Keys<Own> block;
    block.add("x", &Own::x, interval(units::length))
        .help("From low to high. The sets are x_min, x_max, y_min and so on.");
    block.add("y", &Own::y, interval(units::length)).help("From low to high.");
    block.add("z", &Own::z, interval(units::length)).help("From low to high.");
    block.add("divisions", &Own::divisions, array_of_values<3>(count({1, most_divisions})))
        .help("Elements along each axis.");
    block.add("material", &Own::material, text()).help("An elastic one with a density.");
    Keys<Own> mesh;
    mesh.include(&Own::file, input_file_keys(units::length));
    mesh.add("rotate", &Own::rotate, turn_keys()).help("Turns the mesh, which is a .msh or .inp file with a unit.");
    mesh.add("translate", &Own::translate, vector_of(units::length)).otherwise(zero).help("Then shifts it.");
    mesh.add("material", materials_of_mesh())
        .help("One for all, or one for each of some sets of elements; the later holds.");
    Keys<Own> tire;
    tire.include(&Own::tire, tire_keys());
    tire.add("material", &Own::material, text()).help("Of the sides.");
    for (Keys<Own>* keys : {&block, &mesh, &tire}) {
        add_loads(*keys);
    }
    mesh.add("wheel", &Own::wheel, wheel_keys(false)).help("A rig that drives the set rim.");
    tire.add("wheel", &Own::wheel, wheel_keys(true)).help("A rig that drives the rim.");
    const Type<Own> any = with_file(variants<Own, Own::Type>(
        &Own::type,
        {{"block", Own::Type::block, block}, {"mesh", Own::Type::mesh, mesh}, {"tire", Own::Type::tire, tire}}));
    return {any.shape, [any](Node& node, Own& own, Reading& reading) {
                any.read(node, own, reading);
                if (own.type == Own::Type::mesh && !own.file.path.empty() && reading.is_sound(node.path + ".file")) {
                    own.source = std::make_shared<VolumeMesh>(read_volume_mesh(own.file.path));
                }
                if (own.type == Own::Type::tire && own.wheel) {
                    own.wheel->centre = own.tire.centre;
                    own.wheel->radius = own.tire.radius;
                }
            }};
}

} // namespace lockstep::granular
