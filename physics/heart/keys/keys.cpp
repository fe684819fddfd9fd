#include "physics/heart/settings.hpp"

namespace lockstep::heart {
namespace {

Type<Triple> lengths(Range range = {}) {
    return array_of_values<3>(quantity(units::length, range));
}

Type<double> duration(Range range = not_negative) {
    return quantity(units::time, range);
}

Type<Formula> in_place() {
    return formula(units::none, {"x", "y", "z", "transmural", "endo_distance"});
}

void add_only(Keys<SiteSettings>& keys) {
    keys.add("only", &SiteSettings::only, one_or_more(text())).help("The tissues that it may lie in.");
}

Type<SiteSettings> site_keys(bool paints) {
    using Own = SiteSettings;
    Keys<Own> box;
    box.add("min", &Own::min, lengths()).help("One corner. A site holds the voxels whose centres lie in it or on it.");
    box.add("max", &Own::max, lengths()).help("The opposite corner.");
    Keys<Own> sphere;
    sphere.add("centre", &Own::centre, lengths()).help("Its middle.");
    Keys<Own> ellipsoid = sphere;
    sphere.add("radius", &Own::radius, quantity(units::length, positive)).help("Of the sphere.");
    ellipsoid.add("radii", &Own::radii, lengths(positive)).help("Along x, y and z.");
    Keys<Own> point;
    point.add("at", &Own::at, lengths()).required().help("It is the nearest conducting voxel, within 3 mm.");
    std::vector<Variant<Own, Own::Type>> types{{"all", Own::Type::all},
                                               {"box", Own::Type::box, box},
                                               {"sphere", Own::Type::sphere, sphere},
                                               {"ellipsoid", Own::Type::ellipsoid, ellipsoid},
                                               {"point", Own::Type::point, point}};
    for (auto& type : types) {
        add_only(type.keys);
        type.keys.add("where", &Own::where, in_place()).help("Only the voxels where this is not zero.");
        type.keys.add("fraction", &Own::fraction, quantity(units::none, {0, 1}))
            .help("Only a random share of them, as for fibrosis.");
        if (paints) {
            type.keys.add("tissue", &Own::tissue, text()).help("What they become; none is empty space.");
        }
    }
    return variants(&Own::type, types, "all");
}

Type<GeometrySettings> geometry_keys() {
    using Own = GeometrySettings;
    const auto add_spacing = [](Keys<Own>& keys) -> Key& {
        return keys.add("spacing", &Own::spacing, quantity(units::length, {1e-6})).help("The edge of a voxel.");
    };
    const auto add_tissue = [](Keys<Own>& keys) -> Key& {
        return keys.add("tissue", &Own::tissue, text()).help("What fills it; none is empty space.");
    };
    const auto add_labels = [](Keys<Own>& keys) -> Key& {
        keys.include(&Own::file, input_file_keys(units::length));
        keys.add("array", &Own::array, text()).help("The name of the labels in the file, if it has other arrays too.");
        return keys.add("labels", &Own::labels, named(text()))
            .help("The tissue of each whole number in that array. 0 is empty unless it is listed.");
    };
    Keys<Own> box;
    box.add("size", &Own::size, lengths(positive))
        .help("It is rounded to whole voxels. One voxel thick gives 2-D or 1-D.");
    add_spacing(box);
    box.add("origin", &Own::origin, lengths()).otherwise("[0, 0, 0]").help("Its lowest corner.");
    add_tissue(box).required();
    Keys<Own> volume;
    add_labels(volume);
    Keys<Own> mesh;
    add_labels(mesh).optional().help("As for a volume, from an array on the cells or the points.");
    add_spacing(mesh);
    add_tissue(mesh).help("What fills the whole mesh, in place of labels.");
    Keys<Own> built_in;
    add_spacing(built_in).otherwise("1 mm");
    std::vector<Variant<Own, Own::Type>> types{{"box", Own::Type::box, box},
                                               {"volume", Own::Type::volume, volume},
                                               {"mesh", Own::Type::mesh, mesh},
                                               {"four_chamber", Own::Type::four_chamber, built_in}};
    const auto shapes = named(site_keys(true));
    for (auto& type : types) {
        type.keys.add("shapes", &Own::shapes, shapes)
            .optional()
            .help("Sites that are painted in turn, before the wall is measured.");
    }
    return with_file(variants(&Own::type, types));
}

Type<RestitutionSettings> restitution(const std::string& unit) {
    const auto by_formula = formula(unit, {"di"});
    Keys<RestitutionSettings> keys;
    keys.include(&RestitutionSettings::file, input_file_keys(unit).without({"unit"}));
    const auto read_formula = [by_formula](Node& node, RestitutionSettings& value, Reading& reading) {
        by_formula.read(node, value.formula, reading);
    };
    return alone_or_map(by_formula.shape, read_formula, with_file(keys.section()));
}

Type<TissueSettings> tissue_keys() {
    using Own = TissueSettings;
    Keys<Automaticity> pacing;
    pacing.add("first", &Automaticity::first, duration()).help("When a voxel fires, if it has not yet.");
    pacing.add("cycle_length", &Automaticity::cycle_length, duration(positive))
        .help("It fires this long after its last firing or, if it is not excitable then, a cycle later.");
    Keys<Own> keys;
    keys.add("speed", &Own::speed, quantity(units::speed, positive))
        .help("Along the fibre. Without it the tissue does not conduct, like scar or blood.");
    keys.add("cross_speed", &Own::cross_speed, quantity(units::speed, positive))
        .help("Across the fibre; by default the speed.");
    keys.add("apd", &Own::apd, restitution(units::time))
        .help("Action potential duration, which a speed needs. A file has the columns di and apd.");
    keys.add("speed_factor", &Own::speed_factor, restitution(units::none))
        .otherwise("1")
        .help("On both speeds. A file has the columns di and speed_factor.");
    keys.add("apd_scale", &Own::apd_scale, in_place()).otherwise("1").help("A factor on the APD, from place to place.");
    keys.add("min_di", &Own::min_di, duration({0, 2}))
        .otherwise("20 ms")
        .help("It stays refractory this long after the APD.");
    keys.add("memory", &Own::memory, quantity(units::none, {0, 1}))
        .otherwise("0")
        .help("The weight of the last APD in the next.");
    keys.add("chamber", &Own::chamber, choice<int>({{chamber_names[0], 0}, {chamber_names[1], 1}}))
        .otherwise(chamber_names[0])
        .help("Only a path leads from one to the other.");
    keys.add("automaticity", &Own::automaticity, pacing.section()).help("Makes it a pacemaker.");
    return keys.section();
}

Type<WallSettings> wall_keys() {
    Keys<WallSettings> keys;
    keys.add("left_cavity", &WallSettings::left_cavity, text()).help("The tissue that fills the left ventricle.");
    keys.add("right_cavity", &WallSettings::right_cavity, text()).help("That of the right one.");
    keys.add("long_axis", &WallSettings::long_axis, array_of_values<3>(quantity(units::none)))
        .help("A direction from the apex to the base.");
    return keys.section();
}

Type<FibreSettings> fibre_keys() {
    using Own = FibreSettings;
    Keys<Own> by_formula;
    by_formula.add("direction", &Own::direction, array_of_values<3>(in_place()))
        .otherwise("[1, 0, 0]")
        .help("Of any length. Where it is zero, cross_speed holds in every direction.");
    Keys<Own> rule;
    rule.add("endo_angle", &Own::endo_angle, quantity(units::angle))
        .otherwise("60 deg")
        .help("The helix angle at the cavity.");
    rule.add("epi_angle", &Own::epi_angle, quantity(units::angle)).otherwise("-60 deg").help("That at the outside.");
    Keys<Own> array;
    array.add("name", &Own::name, text())
        .help("Of the vectors, if the file has several. The file is the geometry's by default.");
    array.include(&Own::file, input_file_keys(units::length).optional());
    return with_file(variants<Own, Own::Type>(&Own::type,
                                              {{"formula", Own::Type::formula, by_formula},
                                               {"rule", Own::Type::rule, rule},
                                               {"array", Own::Type::array, array}},
                                              "formula"));
}

Type<StimulusSettings> stimulus_keys() {
    using Own = StimulusSettings;
    Keys<Own> keys;
    keys.add("site", &Own::site, site_keys(false)).help("The voxels that each pulse hits.");
    keys.add("start", &Own::start, duration()).otherwise("0").help("The time of the first pulse.");
    keys.add("count", &Own::count, count({1, 100'000})).otherwise("1").help("The pulses of the S1 train.");
    keys.add("cycle_length", &Own::cycle_length, duration(positive)).help("Between those.");
    keys.add("extra", &Own::extra, list_of(duration(positive)))
        .optional()
        .help("The coupling intervals of S2, S3 and so on, each from the pulse before.");
    return keys.section();
}

Type<BlockSettings> block_keys() {
    Keys<BlockSettings> keys;
    keys.add("site", &BlockSettings::site, site_keys(false)).help("The voxels that are not excitable.");
    keys.add("from", &BlockSettings::from, duration()).otherwise("0").help("When it starts.");
    keys.add("until", &BlockSettings::until, or_word("never", duration())).otherwise("never").help("When it ends.");
    return keys.section();
}

Type<SiteSettings> point_keys(bool may_be_junction) {
    Keys<SiteSettings> keys;
    Key& at = keys.add("at", &SiteSettings::at, lengths());
    may_be_junction ? at.help("As for a point site. Without it, the node is a junction outside the tissue.")
                    : at.required().help("As for a point site.");
    add_only(keys);
    return keys.section();
}

Type<Settings> conduction_keys() {
    using Own = PathSettings;
    Keys<Own> path;
    path.add("from", &Own::from, text()).help("A node.");
    path.add("to", &Own::to, text()).help("Another.");
    path.add("delay", &Own::delay, restitution(units::time)).help("Here di is the time since the path's last exit.");
    path.add("refractory", &Own::refractory, duration({0, 2})).otherwise("0").help("It blocks at a shorter di.");
    path.add("retrograde", &Own::is_retrograde, flag()).otherwise("true").help("Whether it also conducts backwards.");
    path.add("blocked", &Own::is_blocked, flag()).otherwise("false").help("Whether it is cut.");
    Keys<Settings> keys;
    keys.add("nodes", &Settings::nodes, named(point_keys(true))).optional().help("Where paths end.");
    keys.add("paths", &Settings::paths, named(path.section()))
        .optional()
        .help("Such as the AV node, a bundle or an accessory pathway.");
    return keys.section();
}

Type<Settings> ecg_keys() {
    Keys<Settings> keys;
    keys.add("electrodes", &Settings::electrodes, named(lengths()))
        .help("Places outside the conducting tissue. With RA, LA and LL, the series are the standard leads.");
    keys.add("conductivity_ratio", &Settings::conductivity_ratio, quantity(units::none, positive))
        .otherwise("0.25")
        .help("Of the cells to the medium round them.");
    return keys.section();
}

} // namespace

Type<Settings> model_keys() {
    using Own = Settings;
    Keys<Own> keys;
    keys.add("geometry", &Own::geometry, geometry_keys())
        .help("The voxels and their tissues; the unit of a file is that of its lengths. four_chamber brings a whole "
              "model, into which the other keys are merged.");
    keys.add("tissues", &Own::tissues, named(tissue_keys())).help("The kinds of tissue.");
    keys.add("wall", &Own::wall, wall_keys()).help("Gives the ventricles transmural and endo_distance.");
    keys.add("fibres", &Own::fibres, fibre_keys())
        .otherwise("{}")
        .help("The direction of fast conduction. A rule needs the wall.");
    keys.add("regions", &Own::regions, named(site_keys(true)))
        .optional()
        .help("Sites that are painted in turn, after the wall is measured.");
    keys.add("stimuli", &Own::stimuli, named(stimulus_keys())).optional().help("Pacing protocols.");
    keys.add("blocks", &Own::blocks, named(block_keys()))
        .optional()
        .help("For a one-way block, or an ablation during the run.");
    keys.add("conduction", conduction_keys()).optional().help("Paths that carry a wave from one voxel to another.");
    keys.add("probes", &Own::probes, named(point_keys(false)))
        .optional()
        .help("Voxels whose every firing is recorded.");
    keys.add("ecg", ecg_keys()).optional().help("The pseudo-ECG of an unbounded, uniform medium.");
    return keys.section();
}

} // namespace lockstep::heart
