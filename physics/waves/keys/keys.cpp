#include "physics/waves/settings.hpp"

namespace lockstep::waves {
namespace {

Type<Pair> point() {
    return pair_of(quantity(units::length));
}

Type<Domain> grid_keys() {
    Keys<Domain> keys;
    keys.add("x", &Domain::x, interval(units::length)).help("West and east edges, as [low, high].");
    keys.add("y", &Domain::y, interval(units::length)).help("South and north edges. Without it the run is 1D.");
    keys.add("spacing", &Domain::spacing, quantity(units::length, positive)).help("Side of a cell.");
    return keys.section();
}

Type<Bathymetry> bathymetry_keys() {
    Keys<Bathymetry> keys;
    keys.add("elevation", &Bathymetry::elevation, plane_field(units::length)).help("Height of the bed, positive up.");
    keys.add("depth", &Bathymetry::depth, plane_field(units::length))
        .help("Depth of the bed below the datum, positive down.");
    keys.add("extend", &Bathymetry::extend, flag())
        .otherwise("false")
        .help("Beyond a file's extent, take its nearest value.");
    return keys.section();
}

Type<Boundaries> boundary_keys() {
    Keys<Boundary> sponge;
    sponge.add("width", &Boundary::width, quantity(units::length, positive)).help("Width of the absorbing layer.");
    const auto side = variants<Boundary, Boundary::Type>(&Boundary::type,
                                                         {{"wall", Boundary::Type::wall},
                                                          {"periodic", Boundary::Type::periodic},
                                                          {"sponge", Boundary::Type::sponge, sponge}},
                                                         "wall");
    Keys<Boundaries> keys;
    keys.add("west", &Boundaries::west, side).otherwise("{type: wall}").help("The side at low x.");
    keys.add("east", &Boundaries::east, side).otherwise("{type: wall}").help("The side at high x.");
    keys.add("south", &Boundaries::south, side).otherwise("{type: wall}").help("The side at low y.");
    keys.add("north", &Boundaries::north, side).otherwise("{type: wall}").help("The side at high y.");
    return keys.section();
}

Type<Initial> initial_keys() {
    Keys<Initial> surface;
    surface.add("eta", &Initial::eta, plane_field(units::length)).otherwise("0").help("Height above the still level.");
    surface.add("velocity", &Initial::velocity, pair_of(plane_field(units::speed)))
        .otherwise("[0, 0]")
        .help("Along x and y.");
    Keys<Initial> solitary;
    solitary.add("height", &Initial::height, quantity(units::length, positive))
        .help("Of the crest above the still level.");
    solitary.add("at", &Initial::at, point()).help("A point on the crest, as [x, y].");
    solitary.add("direction", &Initial::direction, quantity(units::angle))
        .otherwise("0")
        .help("Of travel, anticlockwise from +x.");
    return variants<Initial, Initial::Type>(&Initial::type,
                                            {{"rest", Initial::Type::rest},
                                             {"surface", Initial::Type::surface, surface},
                                             {"solitary", Initial::Type::solitary, solitary}},
                                            "rest");
}

Type<Wavemaker> wavemaker_keys() {
    Keys<Wavemaker> line;
    line.add("x", &Wavemaker::x, quantity(units::length)).help("Place of the line, which crosses the whole grid.");

    Keys<Wavemaker> series = line;
    series.add("eta", &Wavemaker::eta, input_file(units::length))
        .help("A table of time and height above the still level.");

    line.add("direction", &Wavemaker::direction, quantity(units::angle, {-widest_direction, widest_direction}))
        .otherwise("0")
        .help("Of travel, anticlockwise from +x.");
    line.add("ramp", &Wavemaker::ramp, quantity(units::time, not_negative))
        .help("Time to reach full height; by default two periods.");

    Keys<Wavemaker> regular = line;
    regular.add("height", &Wavemaker::height, quantity(units::length, not_negative)).help("From crest to trough.");
    regular.add("period", &Wavemaker::period, quantity(units::time, positive)).help("Of the waves.");

    Keys<Wavemaker> spectrum = line;
    spectrum.add("significant_height", &Wavemaker::height, quantity(units::length, not_negative)).help("Hm0.");
    spectrum.add("peak_period", &Wavemaker::period, quantity(units::time, positive)).help("At the spectrum's peak.");
    spectrum.add("gamma", &Wavemaker::gamma, quantity(units::none, {1})).otherwise("3.3").help("Peak enhancement.");
    spectrum.add("frequencies", &Wavemaker::frequencies, interval(units::frequency, not_negative))
        .help("The band, as [low, high]; by default 0.5 to 2.5 times the peak frequency.");
    spectrum.add("components", &Wavemaker::components, count({1, 1 << 20}))
        .otherwise("1024")
        .help("Number of frequencies.");
    spectrum.add("spread", &Wavemaker::spread, quantity(units::angle, not_negative))
        .otherwise("0")
        .help("Standard deviation of the directions.");

    return variants<Wavemaker, Wavemaker::Type>(&Wavemaker::type, {{"regular", Wavemaker::Type::regular, regular},
                                                                   {"jonswap", Wavemaker::Type::jonswap, spectrum},
                                                                   {"tma", Wavemaker::Type::tma, spectrum},
                                                                   {"series", Wavemaker::Type::series, series}});
}

Type<Friction> friction_keys() {
    Keys<Friction> manning;
    manning.add("n", &Friction::n, quantity(units::none, not_negative)).help("Manning's n: a bare number, in SI.");
    Keys<Friction> quadratic;
    quadratic.add("cd", &Friction::cd, quantity(units::none, not_negative)).help("Drag coefficient.");
    return variants<Friction, Friction::Type>(&Friction::type, {{"manning", Friction::Type::manning, manning},
                                                                {"quadratic", Friction::Type::quadratic, quadratic},
                                                                {"none", Friction::Type::none}});
}

Type<Breaking> breaking_keys() {
    Keys<Breaking> keys;
    keys.add("onset", &Breaking::onset, quantity(units::none, positive))
        .otherwise("0.6")
        .help("Rise of the surface at which a front breaks, over the speed of long waves.");
    keys.add("stop", &Breaking::stop, quantity(units::none, not_negative))
        .otherwise("0.3")
        .help("The rise below which it stops breaking.");
    return keys.section();
}

Type<Settings> statistics_keys() {
    Keys<Settings> keys;
    keys.add("from", &Settings::statistics_from, quantity(units::time, not_negative))
        .otherwise("0")
        .help("Start of the averages.");
    keys.add("flood_depth", &Settings::flood_depth, quantity(units::length, not_negative))
        .otherwise("1 mm")
        .help("Least depth that counts as flooded.");
    return keys.section();
}

Type<Gauge> gauge_keys() {
    Keys<Gauge> keys;
    keys.add("at", &Gauge::at, point()).help("Its place, as [x, y].");
    return keys.section();
}

Type<Transect> transect_keys() {
    Keys<Transect> keys;
    keys.add("from", &Transect::from, point()).help("Its first point, as [x, y].");
    keys.add("to", &Transect::to, point()).help("Its last point.");
    keys.add("at", &Transect::at, quantity(units::time, not_negative))
        .help("Time of its eta curve; by default the end.");
    return keys.section();
}

} // namespace

Type<Settings> model_keys() {
    Keys<Settings> keys;
    keys.add("equations", &Settings::dispersive, choice<bool>({{"boussinesq", true}, {"shallow_water", false}}))
        .otherwise("boussinesq")
        .help("With or without dispersion.");
    keys.add("alpha", &Settings::alpha, quantity(units::none, {1}))
        .otherwise("1.159")
        .help("Tunes the dispersion; 1 gives Serre's equations.");
    keys.add("grid", &Settings::grid, grid_keys()).help("The cells.");
    keys.add("bathymetry", &Settings::bathymetry, bathymetry_keys()).help("The bed, by its elevation or its depth.");
    keys.add("water_level", &Settings::water_level, quantity(units::length))
        .otherwise("0")
        .help("Still level, on the bed's datum.");
    keys.add("boundaries", &Settings::boundaries, boundary_keys()).otherwise("{}").help("The four sides.");
    keys.add("initial", &Settings::initial, initial_keys()).otherwise("{type: rest}").help("The water at the start.");
    keys.add("wavemakers", &Settings::wavemakers, named(wavemaker_keys()))
        .optional()
        .help("Lines that send out waves, by name.");
    keys.add("friction", &Settings::friction, or_word("none", friction_keys())).otherwise("none").help("Of the bed.");
    keys.add("breaking", &Settings::breaking, or_word("none", breaking_keys()))
        .otherwise("{}")
        .help("When waves break, or none.");
    keys.add("dry_depth", &Settings::dry_depth, quantity(units::length, {1e-12}))
        .otherwise("0.1 mm")
        .help("Cells no deeper than this are dry.");
    keys.add("cfl", &Settings::cfl, quantity(units::none, positive))
        .otherwise("0.5")
        .help("Courant number of the automatic step.");
    keys.add("sweeps", &Settings::sweeps, count({1, 100}))
        .otherwise("1")
        .help("Passes over rows and columns in each stage.");
    keys.add("statistics", statistics_keys()).otherwise("{}").help("What the maps count.");
    keys.add("gauges", &Settings::gauges, named(gauge_keys())).optional().help("Points that give series, by name.");
    keys.add("transects", &Settings::transects, named(transect_keys()))
        .optional()
        .help("Lines that give curves, by name.");
    return keys.section();
}

} // namespace lockstep::waves
