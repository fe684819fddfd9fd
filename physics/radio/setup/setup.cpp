#include "physics/radio/setup/setup.hpp"

#include "engine/compute/failure.hpp"
#include "engine/compute/machine.hpp"

#include <fmt/core.h>

namespace lockstep::radio {
namespace {

Lattice map_of(const AreaSettings& area, const Coordinates& grid, Reading& reading) {
    const bool is_in_degrees = area.lat || area.lon;
    if (is_in_degrees ? !area.lat || !area.lon || area.x || area.y : !area.x || !area.y) {
        throw InputError("give either x and y, or lat and lon");
    }
    if (is_in_degrees != grid.is_geographic()) {
        throw InputError(
            fmt::format("the map is on the terrain's grid, so it needs {}", is_in_degrees ? "x and y" : "lat and lon"),
            "the terrain has " + grid.bounds());
    }
    const Lattice map = is_in_degrees
                            ? lattice_between(*area.lon, *area.lat, area.resolution / degree, "model.area", reading)
                            : lattice_between(*area.x, *area.y, area.resolution, "model.area", reading);
    const Location written_corner{(is_in_degrees ? *area.lon : *area.x)[1], (is_in_degrees ? *area.lat : *area.y)[0]};
    if (!grid.holds({map.west, map.north}) || !grid.holds(written_corner) ||
        !grid.holds({map.x_of(map.columns - 1), map.y_of(map.rows - 1)})) {
        throw InputError("the area leaves the terrain, which has " + grid.bounds(),
                         is_in_degrees ? "are lat and lon swapped? West and south are negative" : "");
    }
    return map;
}

void lay_out_map(Setup& setup, const TerrainSource& terrain, Reading& reading) {
    const Settings& settings = setup.settings;
    if (settings.has_map()) {
        setup.map = settings.area ? map_of(**settings.area, setup.coordinates, reading) : terrain.cells;
        if (double(setup.map->cells()) > most_cells) {
            throw InputError(
                fmt::format("the map has {:.3g} cells, and the most is {:g}", double(setup.map->cells()), most_cells),
                "give area a coarser resolution");
        }
    }
}

void check_purpose(const Settings& settings, Reading& reading) {
    if (settings.transmitters.empty() &&
        (settings.links.empty() || !settings.points.empty() || (settings.area && *settings.area))) {
        reading.error("model.transmitters", "there are no transmitters", "add some, or a transmitter_table");
    } else if (!settings.has_map() && settings.links.empty() && settings.points.empty() &&
               settings.drive_tests.empty()) {
        reading.error("model.area", "there is nothing to compute",
                      "add terrain, an area, points, links or drive_tests");
    }
    for (const auto& [name, coverage] : settings.coverage) {
        if (!settings.has_map()) {
            reading.error("model.coverage." + name, "there is no map to cover",
                          "a map needs transmitters, and terrain or an area");
        } else if (coverage.field == CoverageSettings::Field::sinr && !settings.receiver.bandwidth) {
            reading.error("model.coverage." + name + ".field", "there is no sinr without receiver.bandwidth");
        }
    }
}

void place_receivers(Setup& setup, Reading& reading) {
    const auto require_suited = [&](double height) {
        for (const Transmitter& transmitter : setup.transmitters) {
            require_height(transmitter.site.model, height);
        }
    };
    const double usual_height = setup.settings.receiver.height;
    const auto& points = setup.settings.points;
    if (setup.settings.has_map() || !setup.drive_tests.empty() ||
        std::any_of(points.begin(), points.end(), [](const auto& point) { return !point.value.height; })) {
        reading.attempt("model.receiver.height", [&] { require_suited(usual_height); });
    }
    for (const Named<PointSettings>& named : points) {
        const std::string path = "model.points." + named.name;
        Point& point = setup.points.emplace_back(Point{{}, named.value.height.value_or(usual_height)});
        reading.attempt(path + ".at", [&] { point.place = setup.coordinates.located(named.value.at, reading); });
        if (named.value.height) {
            reading.attempt(path + ".height", [&] { require_suited(point.height); });
        }
    }
}

template <class T>
const T* start_of(const std::vector<T>& values) {
    return values.empty() ? nullptr : values.data();
}

void connect_network(Setup& setup) {
    constexpr double thermal_noise = -174; // dBm in 1 Hz, at 290 K
    Network& network = setup.network;
    network.ground.heights = setup.arrays.heights.data();
    network.ground.clutter_heights = start_of(setup.arrays.clutter_heights);
    network.ground.codes = start_of(setup.arrays.codes);
    network.ground.classes = start_of(setup.arrays.classes);
    gather_sites(setup);
    network.sites = setup.sites.data();
    network.site_count = int(setup.sites.size());
    network.sectors = setup.sectors.data();
    network.antennas = setup.antennas.data();
    network.patterns = setup.patterns.data();
    network.longest_stretch = longest_stretch(network.ground, Precision::float64);
    const ReceiverSettings& receiver = setup.settings.receiver;
    const double noise = receiver.bandwidth.value_or(1) * std::pow(10.0, (thermal_noise + receiver.noise_figure) / 10);
    network.receiver = {receiver.height, receiver.gain, noise, setup.settings.load};
}

/// Settings that are valid, but are seldom meant.
void warn_of_idle_keys(const Setup& setup, Reading& reading) {
    bool lacks_spread = false;
    bool ignores_terrain = !setup.sites.empty() && setup.settings.has_terrain();
    const auto note = [&](const Propagation& model) {
        lacks_spread = lacks_spread || (model.type == Propagation::Type::p1812 && model.location_share != 0.5 &&
                                        model.location_std == 0);
    };
    for (const Site& site : setup.sites) {
        note(site.model);
        ignores_terrain = ignores_terrain && !site.model.needs_profile();
    }
    for (const Link& link : setup.links) {
        note(link.site.model);
    }
    if (lacks_spread) {
        reading.warn("model.propagation", "location_percentage changes nothing while location_std is 0");
    }
    if (ignores_terrain) {
        reading.warn("model.propagation", "hills cast no shadow in this model; for that add diffraction, or use p1812");
    }
}

void list_facts(Setup& setup) {
    const Ground& ground = setup.network.ground;
    if (!ground.is_flat) {
        const CellWindow inner = inner_window(ground);
        setup.facts.push_back(
            {"terrain", fmt::format("{} x {} cells, with {}; {} x {} are read", ground.cells.columns, ground.cells.rows,
                                    setup.coordinates.bounds(), inner.columns, inner.rows)});
    }
    if (setup.map) {
        setup.facts.push_back({"map", fmt::format("{} x {} cells", setup.map->columns, setup.map->rows), true});
    }
    if (!setup.sites.empty()) {
        setup.facts.push_back({"transmitters",
                               fmt::format("{} at {} site{}", setup.transmitters.size(), setup.sites.size(),
                                           setup.sites.size() == 1 ? "" : "s"),
                               true});
    }
    setup.facts.push_back({"profile step", readable(ground.profile_step, units::length)});
}

} // namespace

void require_memory(double bytes, const char* purpose) {
    if (const double free = available_memory(); bytes > free) {
        throw RunFailure(fmt::format("{} needs {} of memory, but {} is free; make the area smaller or coarser", purpose,
                                     readable(bytes, "B", 3), readable(free, "B", 3)));
    }
}

double longest_stretch(const Ground& ground, Precision precision) {
    if (ground.is_flat) {
        return maths::infinity;
    }
    constexpr double most_cells_in_stretch = 2048; // over which a float resolves the bias between clutter cells
    const Lattice& cells = ground.cells;
    if (!ground.is_geographic) {
        return most_cells_in_stretch * std::min(cells.width, cells.height);
    }
    // A parabola over 50 km is within a few cm of the great circle, and over 5 km within 0.1 mm.
    const double narrowing = std::cos(std::min(89.0, std::max(cells.north, -cells.south())) * degree);
    const double cell_size = earth_radius * degree * std::min(cells.width * narrowing, cells.height);
    return std::min(most_cells_in_stretch * cell_size, (precision == Precision::float32 ? 50e3 : 5e3) * narrowing);
}

void prepare_setup(Setup& setup, Reading& reading) {
    check_purpose(setup.settings, reading);
    read_antennas(setup, reading);
    TerrainSource terrain;
    if (!reading.attempt("model.terrain", [&] { terrain = open_terrain(setup, reading); })) {
        return;
    }
    place_transmitters(setup, reading);
    read_drive_tests(setup, reading);
    place_receivers(setup, reading);
    place_links(setup, reading);
    reading.attempt("model.area", [&] { lay_out_map(setup, terrain, reading); });
    const char* ground_key = setup.settings.has_terrain() ? "model.terrain" : "model.area";
    if (reading.has_errors() || !reading.attempt(ground_key, [&] { choose_window(setup, terrain, reading); })) {
        return;
    }
    reading.attempt("model.terrain", [&] { read_heights(setup, terrain, reading); });
    if (setup.settings.clutter && !(setup.network.ground.is_flat && setup.settings.has_terrain())) {
        reading.attempt("model.clutter", [&] { read_clutter(setup, reading); });
    }
    if (!reading.has_errors()) {
        connect_network(setup);
        draw_link_profiles(setup);
        warn_of_idle_keys(setup, reading);
        list_facts(setup);
    }
}

} // namespace lockstep::radio
