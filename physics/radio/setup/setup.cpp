#include "physics/radio/setup/setup.hpp"

#include "engine/compute/failure.hpp"
#include "engine/compute/machine.hpp"

#include <fmt/core.h>

namespace lockstep::radio {
namespace {

constexpr double most_cells = 2e9;
constexpr double most_profile_steps = 1e6;

struct Box {
    Location low{maths::infinity, maths::infinity};
    Location high{-maths::infinity, -maths::infinity};

    void hold(Location place) {
        low = {std::min(low.x, place.x), std::min(low.y, place.y)};
        high = {std::max(high.x, place.x), std::max(high.y, place.y)};
    }

    [[nodiscard]] bool is_empty() const { return low.x > high.x; }
};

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

/// What holds the ends of all paths.
Box box_of_ends(const Setup& setup) {
    Box box;
    if (setup.map) {
        box.hold({setup.map->x_of(0), setup.map->y_of(0)});
        box.hold({setup.map->x_of(setup.map->columns - 1), setup.map->y_of(setup.map->rows - 1)});
    }
    for (const Transmitter& transmitter : setup.transmitters) {
        box.hold(transmitter.site.origin.place);
    }
    for (const Point& point : setup.points) {
        box.hold(point.place);
    }
    for (const Link& link : setup.links) {
        if (link.to) {
            box.hold(link.site.origin.place);
            box.hold(*link.to);
        }
    }
    for (const DriveTest& test : setup.drive_tests) {
        for (std::size_t row = 0; row < test.places.size(); ++row) {
            if (test.is_used[row]) {
                box.hold(test.places[row]);
            }
        }
    }
    return box;
}

/// A great circle bows towards the pole, and most of all between the corners of the box.
Box with_great_circles(Box box) {
    const double half_width = (box.high.x - box.low.x) / 2;
    const auto vertex = [&](double latitude) {
        return std::atan(std::tan(latitude * degree) / std::cos(half_width * degree)) / degree;
    };
    box.hold({box.low.x, vertex(box.high.y)});
    box.hold({box.low.x, vertex(box.low.y)});
    if (half_width >= 90 || std::max(box.high.y, -box.low.y) > 89) {
        throw InputError("a path could cross the date line or come within a degree of a pole, which is not supported",
                         "check the signs of the longitudes, or use a projected terrain");
    }
    return box;
}

/// With no terrain and no map, places may be all over the Earth, so each path is tested alone.
void check_each_path(const Setup& setup, Reading& reading) {
    const auto check = [&](const Site& site, Location end, double radius, const std::string& path) {
        if (Track(site.origin, end, true).distance() <= radius) {
            Box box;
            box.hold(site.origin.place);
            box.hold(end);
            reading.attempt(path, [&] { with_great_circles(box); });
        }
    };
    const Settings& settings = setup.settings;
    for (std::size_t index = 0; index < setup.links.size(); ++index) {
        if (const Link& link = setup.links[index]; link.to) {
            check(link.site, *link.to, maths::infinity, "model.links." + settings.links[index].name);
        }
    }
    for (std::size_t index = 0; index < setup.points.size(); ++index) {
        for (const Transmitter& transmitter : setup.transmitters) {
            check(transmitter.site, setup.points[index].place, transmitter.site.radius,
                  "model.points." + settings.points[index].name);
        }
    }
    for (std::size_t index = 0; index < setup.drive_tests.size(); ++index) {
        const Site& site = setup.transmitters[setup.drive_tests[index].transmitter].site;
        for (const Location& place : setup.drive_tests[index].places) {
            check(site, place, site.radius, "model.drive_tests." + settings.drive_tests[index].name);
        }
    }
}

void check_profile_step(const Setup& setup, const Box& box) {
    const Ground& ground = setup.network.ground;
    const double per_unit = ground.is_geographic ? earth_radius * degree : 1;
    double longest = box.is_empty() ? 0 : per_unit * std::hypot(box.high.x - box.low.x, box.high.y - box.low.y);
    for (const auto& link : setup.settings.links) {
        longest = std::max(longest, link.value.distance.value_or(0));
    }
    if (longest / ground.profile_step > most_profile_steps) {
        throw InputError(fmt::format("a path may be {} long, which is over {:.0f} steps of {}",
                                     readable(longest, units::length), most_profile_steps,
                                     readable(ground.profile_step, units::length)),
                         "make terrain.profile_step longer");
    }
}

void choose_window(Setup& setup, const TerrainSource& terrain, Reading& reading) {
    constexpr int margin = 2; // for the neighbours of a sample, and rounding
    Ground& ground = setup.network.ground;
    Box box = box_of_ends(setup);
    ground.cells = terrain.cells;
    ground.is_geographic = setup.coordinates.is_geographic();
    ground.is_flat = !setup.settings.has_terrain() || box.is_empty();
    const double cell_size = terrain.cells.height * (ground.is_geographic ? earth_radius * degree : 1);
    ground.profile_step = setup.settings.terrain.profile_step.value_or(setup.settings.has_terrain() ? cell_size : 100);
    if (setup.settings.has_terrain() && !setup.settings.terrain.profile_step) {
        reading.fill("model.terrain.profile_step", fmt::format("{} m", ground.profile_step));
    }
    if (ground.is_geographic && ground.is_flat && !setup.map) {
        check_each_path(setup, reading);
    } else if (ground.is_geographic) {
        box = with_great_circles(box);
    }
    check_profile_step(setup, box);

    const Location first = ground.offsets_of({box.low.x, box.high.y});
    const Location last = ground.offsets_of({box.high.x, box.low.y});
    const double cells = (last.x - first.x + 3 * margin) * (last.y - first.y + 3 * margin);
    if (cells > most_cells) {
        throw InputError(
            fmt::format("the paths cross {:.3g} cells of terrain, and the most is {:g}", cells, most_cells),
            "make the area smaller, or the terrain coarser");
    }
    require_memory(cells * (setup.settings.clutter ? 9 : 4), "the terrain");
    const auto column = int(std::floor(first.x)) + 1 - margin;
    const auto row = int(std::floor(first.y)) + 1 - margin;
    ground.window = {column, row, int(std::ceil(last.x)) + margin + 1 - column,
                     int(std::ceil(last.y)) + margin + 1 - row};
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
