#include "physics/radio/settings.hpp"

namespace lockstep::radio {
namespace {

constexpr Range latitudes{-90, 90};
constexpr Range longitudes{-180, 180};

Type<double> length(Range range = positive) {
    return quantity(units::length, range);
}

Type<double> decibels(Range range = {}) {
    return quantity("dB", range);
}

Type<double> angle(double least_degrees, double most_degrees, bool low_excluded = false) {
    return quantity(units::angle, {least_degrees * degree, most_degrees * degree, low_excluded});
}

Type<double> share(double least, double most) {
    return quantity(units::none, {least, most});
}

Type<double> power_level() {
    return quantity("dBm", {-200, 200});
}

Type<double> latitude() {
    const auto plain = quantity(units::none, latitudes);
    return {plain.shape, [plain](Node& node, double& value, Reading& reading) {
                if (const double size = std::abs(read_quantity(node, units::none, reading)); size > 90 && size <= 180) {
                    throw InputError("a latitude is at most 90 degrees", "are lat and lon swapped?");
                }
                plain.read(node, value, reading);
            }};
}

Type<PlaceSettings> place() {
    Keys<Location> keys;
    keys.add("lat", &Location::y, latitude()).help("In degrees; south is negative.");
    keys.add("lon", &Location::x, quantity(units::none, longitudes)).help("In degrees; west is negative.");
    const auto degrees = keys.section();
    const auto metres = pair_of(length({}));
    return {{Shape::Kind::any_of, "", {}, {}, {metres.shape, degrees.shape}, "place"},
            [=](Node& node, PlaceSettings& own, Reading& reading) {
                own.is_in_degrees = node.is_map();
                if (own.is_in_degrees) {
                    degrees.read(node, own.at, reading);
                    return;
                }
                Interval pair{};
                metres.read(node, pair, reading);
                own.at = {pair[0], pair[1]};
            }};
}

Type<Polarization> polarization() {
    return choice<Polarization>({{"vertical", Polarization::vertical}, {"horizontal", Polarization::horizontal}});
}

Type<TerrainSettings> terrain_keys() {
    using Own = TerrainSettings;
    Keys<Own> keys;
    keys.add("file", &Own::files, one_or_more(input_file(units::length)))
        .help("A raster of heights, or a list of tiles on one lattice, of which the first listed wins.");
    keys.add("unit", &Own::unit, text()).help("Of the heights, where the file names none; by default m.");
    keys.add("crs", &Own::crs, text())
        .help("geographic, local or EPSG:n, where the file names none; by default local.");
    keys.add("x", &Own::x, interval(units::length)).help("In place of a file: the western and eastern edges.");
    keys.add("y", &Own::y, interval(units::length)).help("The southern and northern edges.");
    keys.add("resolution", &Own::resolution, length()).help("The size of a cell.");
    keys.add("height", &Own::height, formula(units::length, {"x", "y"})).help("Of the ground.");
    keys.add("profile_step", &Own::profile_step, length())
        .help("Between the points of a profile; by default a cell's north-south size, or 100 m without terrain.");
    keys.add("voids", &Own::voids, or_word("error", length({})))
        .otherwise("error")
        .help("A height for cells without data and for missing tiles.");
    return keys.section();
}

Type<ClutterSettings> clutter_keys() {
    Keys<ClutterClass> effects;
    effects.add("height", &ClutterClass::height, length(not_negative))
        .otherwise("0 m")
        .help("Added to the ground between the ends of a path.");
    effects.add("loss", &ClutterClass::loss, decibels()).otherwise("0 dB").help("Added for a receiver in it.");
    effects
        .add("zone", &ClutterClass::zone,
             choice<Zone>({{"inland", Zone::inland}, {"coastal", Zone::coastal}, {"sea", Zone::sea}}))
        .otherwise("inland")
        .help("Its radio climate, for p1812.");
    Keys<ClassSettings> of_class;
    of_class.add("code", &ClassSettings::code, count({0, 255})).help("Its value in the file.");
    of_class.include(&ClassSettings::clutter, effects);

    Keys<ClutterSettings> keys;
    keys.include(&ClutterSettings::file, input_file_keys(units::none).without({"unit"}));
    keys.add("crs", &ClutterSettings::crs, text()).help("As for the terrain; by default the terrain's.");
    keys.add("classes", &ClutterSettings::classes, named(of_class.section())).help("One for each code in the file.");
    return with_file(keys.section());
}

Keys<Propagation> p1812_keys(Keys<Propagation> keys) {
    using Own = Propagation;
    keys.add("time_percentage", &Own::time_share, share(0.01, 0.5))
        .otherwise("50 %")
        .help("For which the loss is not exceeded.");
    keys.add("location_percentage", &Own::location_share, share(0.01, 0.99))
        .otherwise("50 %")
        .help("Of the places at which it is not exceeded.");
    keys.add("location_std", &Own::location_std, decibels(not_negative))
        .otherwise("0 dB")
        .help("The spread over places.");
    keys.add("refractivity_gradient", &Own::refractivity_gradient, quantity(units::none, {0, 150, true}))
        .otherwise("45")
        .help("The fall of refractivity over the lowest km, in N-units.");
    keys.add("surface_refractivity", &Own::surface_refractivity, quantity(units::none, {100, 600}))
        .otherwise("325")
        .help("At sea level, in N-units.");
    keys.add("latitude", &Own::latitude, quantity(units::none, latitudes))
        .otherwise("45")
        .help("In degrees, where the grid or the profile gives none.");
    return keys;
}

Keys<Propagation> tr38901_keys(Keys<Propagation> keys) {
    using Own = Propagation;
    keys.add("scenario", &Own::scenario,
             choice<Own::Scenario>(
                 {{"uma", Own::Scenario::uma}, {"umi", Own::Scenario::umi}, {"rma", Own::Scenario::rma}}))
        .help("Urban macrocell, urban microcell or rural macrocell.");
    keys.add("condition", &Own::condition,
             choice<Own::Condition>(
                 {{"los", Own::Condition::los}, {"nlos", Own::Condition::nlos}, {"terrain", Own::Condition::terrain}}))
        .help("Whether there is line of sight; terrain decides by the main edge.");
    keys.add("building_height", &Own::building_height, length()).otherwise("5 m").help("For rma.");
    keys.add("street_width", &Own::street_width, length()).otherwise("20 m").help("For rma.");
    return keys;
}

Keys<Propagation> hata_keys(Keys<Propagation> keys) {
    using Environment = Propagation::Environment;
    using Height = Propagation::EffectiveHeight;
    keys.add("environment", &Propagation::environment,
             choice<Environment>({{"large_city", Environment::large_city},
                                  {"urban", Environment::urban},
                                  {"suburban", Environment::suburban},
                                  {"open", Environment::open}}))
        .help("What surrounds the receiver.");
    keys.add("effective_height", &Propagation::effective_height,
             choice<Height>({{"mast", Height::mast}, {"relative", Height::relative}}))
        .otherwise("mast")
        .help("relative counts the mast from the ground at the receiver, where that is lower.");
    return keys;
}

Type<Propagation> propagation_keys() {
    using Own = Propagation;
    using Diffraction = Own::Diffraction;
    Keys<Own> correction;
    correction.add("offset", &Own::offset, decibels()).otherwise("0 dB").help("Added to the loss.");
    correction.add("slope", &Own::slope, decibels())
        .otherwise("0 dB")
        .help("Added for each decade of distance from 1 km.");
    Keys<Own> tuned;
    tuned.add("correction", correction.section()).otherwise("{}").help("Tuning, as from a drive test.");

    Keys<Own> plain = tuned;
    plain
        .add("diffraction", &Own::diffraction,
             choice<Diffraction>({{"none", Diffraction::none},
                                  {"knife_edge", Diffraction::knife_edge},
                                  {"deygout", Diffraction::deygout},
                                  {"bullington", Diffraction::bullington}}))
        .otherwise("none")
        .help("The loss over the terrain that is added.");
    plain.add("earth_factor", &Own::earth_factor, quantity(units::none, positive))
        .otherwise("= 4 / 3")
        .help("The Earth's effective radius over its true one.");
    Keys<Own> two_ray = plain;
    two_ray.add("permittivity", &Own::permittivity, quantity(units::none, {1}))
        .otherwise("15")
        .help("Of the ground, relative.");
    two_ray.add("conductivity", &Own::conductivity, quantity("S/m", not_negative))
        .otherwise("0.005 S/m")
        .help("Of the ground.");

    return variants<Own, Own::Type>(&Own::type, {{"free_space", Own::Type::free_space, plain},
                                                 {"two_ray", Own::Type::two_ray, two_ray},
                                                 {"hata", Own::Type::hata, hata_keys(plain)},
                                                 {"cost231", Own::Type::cost231, hata_keys(plain)},
                                                 {"tr38901", Own::Type::tr38901, tr38901_keys(plain)},
                                                 {"p1812", Own::Type::p1812, p1812_keys(tuned)}});
}

/// The manual lists its keys once, under `model`.
Type<Propagation> own_propagation() {
    static const Type<Propagation> type = [] {
        Type<Propagation> labelled = propagation_keys();
        labelled.shape.label = "propagation";
        return labelled;
    }();
    return type;
}

Type<AntennaSettings> antenna_keys() {
    using Own = AntennaSettings;
    Keys<Antenna> any;
    any.add("gain", &Antenna::gain, quantity("dBi")).otherwise("0 dBi").help("At the peak.");
    Keys<Antenna> panel = any;
    panel.add("horizontal_beamwidth", &Antenna::horizontal_beamwidth, angle(0, 360, true))
        .help("Between the points 3 dB down.");
    panel.add("vertical_beamwidth", &Antenna::vertical_beamwidth, angle(0, 360, true)).help("Likewise.");
    panel.add("front_to_back", &Antenna::front_to_back, decibels(not_negative))
        .otherwise("30 dB")
        .help("The most attenuation in all.");
    panel.add("side_lobe", &Antenna::side_lobe, decibels(not_negative))
        .otherwise("30 dB")
        .help("The most in the vertical plane.");
    Keys<Antenna> measured;
    measured
        .add("sense", &Antenna::is_counterclockwise, choice<bool>({{"clockwise", false}, {"counterclockwise", true}}))
        .otherwise("clockwise")
        .help("In which the file's horizontal angles run, seen from above.");

    std::vector<Variant<Own, Antenna::Type>> types{
        {isotropic, Antenna::Type::isotropic}, {"sector", Antenna::Type::sector}, {"msi", Antenna::Type::msi}};
    types[0].keys.include(&Own::antenna, any);
    types[1].keys.include(&Own::antenna, panel);
    types[2].keys.include(&Own::file, input_file_keys(units::none).without({"unit"}));
    types[2].keys.include(&Own::antenna, measured);
    return with_file(variants(&Own::type, types));
}

Keys<PowerSettings> power_keys() {
    Keys<PowerSettings> keys;
    keys.add("power", &PowerSettings::power, power_level())
        .help("Into the feeder, over the whole channel: dBm, dBW or W.");
    keys.add("eirp", &PowerSettings::eirp, power_level()).help("Radiated at the peak, over an isotropic antenna.");
    keys.add("erp", &PowerSettings::erp, power_level()).help("The same over a half-wave dipole, so 2.15 dB less.");
    return keys;
}

Type<ReceiverSettings> receiver_keys() {
    using Own = ReceiverSettings;
    Keys<Own> keys;
    keys.add("height", &Own::height, length(not_negative)).otherwise("1.5 m").help("Above the ground.");
    keys.add("gain", &Own::gain, quantity("dBi")).otherwise("0 dBi").help("The same in all directions.");
    keys.add("bandwidth", &Own::bandwidth, quantity(units::frequency, positive))
        .help("For the noise. Without it there is no sinr.");
    keys.add("noise_figure", &Own::noise_figure, decibels(not_negative))
        .otherwise("0 dB")
        .help("Added to thermal noise.");
    return keys.section();
}

/// A map with one key whose unit depends on the others. `keys` declares them for a unit, and `unit_of` chooses.
template <class Owner>
Type<Owner> in_own_unit(Type<Owner> (*keys)(const std::string&), std::string (*unit_of)(const Node&)) {
    return {keys(units::any).shape,
            [=](Node& node, Owner& owner, Reading& reading) { keys(unit_of(node)).read(node, owner, reading); }};
}

Type<AreaSettings> area_keys(const std::string& unit) {
    using Own = AreaSettings;
    Keys<Own> keys;
    keys.add("x", &Own::x, interval(units::length)).help("The western and eastern edges.");
    keys.add("y", &Own::y, interval(units::length)).help("The southern and northern edges.");
    keys.add("lat", &Own::lat, interval(units::none, latitudes)).help("In place of y, in degrees.");
    keys.add("lon", &Own::lon, interval(units::none, longitudes)).help("In place of x.");
    keys.add("resolution", &Own::resolution, quantity(unit, positive))
        .help("The size of a cell: a length, or with lat and lon an angle such as 3 arcsec.");
    return keys.section();
}

std::string unit_of_area(const Node& area) {
    return area.find("lat") != nullptr || area.find("lon") != nullptr ? units::angle : units::length;
}

Type<CoverageSettings> coverage_keys(const std::string& unit) {
    using Field = CoverageSettings::Field;
    Keys<CoverageSettings> keys;
    keys.add("field", &CoverageSettings::field,
             choice<Field>({{"power", Field::power}, {"field_strength", Field::field_strength}, {"sinr", Field::sinr}}))
        .help("What is tested.");
    keys.add("above", &CoverageSettings::above, unit == "dBm" ? power_level() : quantity(unit))
        .help("A cell is covered from this level up: dBm, dBuV/m or dB.");
    return keys.section();
}

std::string unit_of_coverage(const Node& coverage) {
    const Node& field = coverage.nearest("field");
    return is_word(field, "power")            ? "dBm"
           : is_word(field, "sinr")           ? "dB"
           : is_word(field, "field_strength") ? "dBuV/m"
                                              : units::any;
}

Type<PointSettings> point_keys() {
    Keys<PointSettings> keys;
    keys.add("at", &PointSettings::at, place()).help("[x, y], or {lat, lon}.");
    keys.add("height", &PointSettings::height, length(not_negative))
        .help("Above the ground; by default the receiver's.");
    return keys.section();
}

Type<ProfileSettings> profile_keys() {
    Keys<ProfileSettings> keys;
    keys.add("points", &ProfileSettings::points, list_of(pair_of(length({})))).help("Pairs of distance and height.");
    const auto listed = keys.section();
    const auto file = input_file_keys(units::length).without({"unit"}).section();
    return {{Shape::Kind::any_of, "", {}, {}, {listed.shape, file.shape}},
            [=](Node& node, ProfileSettings& own, Reading& reading) {
                if (node.find("points") != nullptr) {
                    listed.read(node, own, reading);
                } else if (reading.attempt(node, [&] { file.read(node, own.file.emplace(), reading); })) {
                    locate(*own.file, node, reading);
                }
            }};
}

Type<LinkSettings> link_keys() {
    using Own = LinkSettings;
    Keys<Own> keys;
    keys.add("from", &Own::from, place()).help("The transmitter, for a path over the terrain.");
    keys.add("to", &Own::to, place()).help("The receiver.");
    keys.add("distance", &Own::distance, length({0, 2e7})).help("Or the length of a path over flat ground.");
    keys.add("profile", &Own::profile, profile_keys())
        .help("Or its ground, which is not resampled: points, a table, or an ITU file.");
    keys.add("row", &Own::row, count({1}))
        .help("The measurement row of an ITU file, which gives the keys that are not written.");
    keys.add("frequency", &Own::frequency, quantity(units::frequency, {1e3})).help("Required, unless a row gives it.");
    keys.add("tx_height", &Own::tx_height, length(not_negative)).help("Above the ground; likewise required.");
    keys.add("rx_height", &Own::rx_height, length(not_negative)).help("By default the receiver's.");
    keys.add("polarization", &Own::polarization, polarization()).otherwise("vertical").help("Of both antennas.");
    keys.add("propagation", &Own::propagation, own_propagation()).help("In place of the model's.");
    keys.include(&Own::output, power_keys().without({"power"}));
    return keys.section();
}

Type<DriveTestSettings> drive_test_keys() {
    using Own = DriveTestSettings;
    Keys<Own> keys;
    keys.include(&Own::file, input_file_keys("dBm"));
    keys.add("transmitter", &Own::transmitter, text()).help("The one that was measured.");
    keys.add("min_distance", &Own::min_distance, length(not_negative))
        .otherwise("0 m")
        .help("Nearer rows are skipped.");
    return with_file(keys.section());
}

} // namespace

Type<TransmitterSettings> transmitter_keys() {
    using Own = TransmitterSettings;
    Keys<Own> keys;
    keys.add("at", &Own::at, place()).help("[x, y], or {lat, lon}. Required, as are height, frequency and one power.");
    keys.add("height", &Own::height, length(not_negative)).help("Of the antenna, above the ground.");
    keys.add("frequency", &Own::frequency, quantity(units::frequency, {1e3}))
        .help("Only transmitters on the same one interfere.");
    keys.include(&Own::output, power_keys());
    keys.add("feeder_loss", &Own::feeder_loss, decibels(not_negative)).help("Taken from power; by default 0.");
    keys.add("antenna", &Own::antenna, text()).help("One of antennas; by default isotropic.");
    keys.add("azimuth", &Own::azimuth, angle(-360, 360)).help("Clockwise from true north; by default 0.");
    keys.add("tilt", &Own::tilt, angle(-90, 90)).help("Mechanical, positive down; by default 0.");
    keys.add("electrical_tilt", &Own::electrical_tilt, angle(-90, 90))
        .help("Of a sector antenna, positive down; by default 0.");
    keys.add("polarization", &Own::polarization, polarization()).help("By default vertical.");
    keys.add("radius", &Own::radius, or_word("none", length()))
        .help("Beyond it there is no signal and no interference; by default none.");
    keys.add("propagation", &Own::propagation, own_propagation()).help("In place of the model's.");
    return keys.section();
}

Type<Settings> model_keys() {
    using Own = Settings;
    const auto transmitter = transmitter_keys();
    auto defaults = transmitter;
    defaults.shape.label = "transmitter";
    Keys<Own> keys;
    keys.add("terrain", &Own::terrain, terrain_keys()).optional().help("Without it the ground is at height 0.");
    keys.add("clutter", &Own::clutter, clutter_keys()).help("A raster of land cover, of any resolution.");
    keys.add("propagation", &Own::propagation, propagation_keys())
        .help("The model, unless each transmitter and link has its own.");
    keys.add("antennas", &Own::antennas, named(antenna_keys())).optional().help("Patterns, by name.");
    keys.add("transmitters", &Own::transmitters, named(transmitter)).optional().help("Numbered from 1, as listed.");
    keys.add("transmitter_table", &Own::transmitter_table, input_file(units::none))
        .help("Further ones, as CSV with the columns name, x and y or lat and lon, and any of their plain keys.");
    keys.add("transmitter_defaults", &Own::transmitter_defaults, defaults)
        .optional()
        .help("For the keys and cells that a transmitter lacks.");
    keys.add("receiver", &Own::receiver, receiver_keys())
        .otherwise("{}")
        .help("At each cell, point and row of a drive test.");
    keys.add("load", &Own::load, share(0, 1))
        .otherwise("100 %")
        .help("The share of the interferers' power that counts.");
    keys.add("area", &Own::area, or_word("none", in_own_unit(area_keys, unit_of_area)))
        .help("The map; by default the terrain's cells.");
    keys.add("coverage", &Own::coverage, named(in_own_unit(coverage_keys, unit_of_coverage)))
        .optional()
        .help("Thresholds, for the share of the map that meets each.");
    keys.add("points", &Own::points, named(point_keys())).optional().help("The whole network at exact places.");
    keys.add("links", &Own::links, named(link_keys())).optional().help("Single paths, apart from the network.");
    keys.add("drive_tests", &Own::drive_tests, named(drive_test_keys()))
        .optional()
        .help("Measurements, as CSV with the columns lat and lon or x and y, and power [dBm].");
    return keys.section();
}

} // namespace lockstep::radio
