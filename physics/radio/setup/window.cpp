#include "physics/radio/setup/setup.hpp"

#include <fmt/core.h>

namespace lockstep::radio {
namespace {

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

} // namespace

void choose_window(Setup& setup, const TerrainSource& terrain, Reading& reading) {
    constexpr int margin = 2; // for the neighbours of a sample, and rounding
    Ground& ground = setup.network.ground;
    Box box = box_of_ends(setup);
    ground.cells = terrain.cells;
    ground.is_geographic = setup.coordinates.is_geographic();
    ground.is_flat = !setup.settings.has_terrain() || box.is_empty();
    const double cell_size = terrain.cells.height * (ground.is_geographic ? earth_radius * degree : 1);
    ground.profile_step = setup.settings.terrain.profile_step.value_or(
        setup.settings.has_terrain() ? cell_size : 100.0 / setup.run.refinement);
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

} // namespace lockstep::radio
