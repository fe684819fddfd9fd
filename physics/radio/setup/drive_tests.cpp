#include "engine/input/numbers.hpp"
#include "physics/radio/setup/setup.hpp"

#include <fmt/core.h>

namespace lockstep::radio {
namespace {

/// Of the first row of which `is_suspect` holds.
void warn_of_row(const Table& table, const std::string& path, const char* message,
                 const std::function<bool(std::size_t)>& is_suspect, Reading& reading) {
    for (std::size_t row = 0; row < table.lines.size(); ++row) {
        if (is_suspect(row)) {
            reading.warn(path, fmt::format("line {} of its file {}", table.lines[row], message));
            return;
        }
    }
}

DriveTest read_rows(const InputFile& file, const std::string& path, const Coordinates& grid, Reading& reading) {
    Table table = read_columns(file.path, {"power", "x", "y", "lat", "latitude", "lon", "long", "lng", "longitude"});
    std::for_each(table.columns.begin(), table.columns.end(), name_coordinate_plainly);
    const bool has_degrees = table.has_column("lat") && table.has_column("lon");
    const bool has_metres = table.has_column("x") && table.has_column("y");
    DriveTest test;
    test.powers = table.values_in(table.find_column("power"), "dBm", file.unit);
    if (!has_degrees && !has_metres) {
        refuse_file(file.path, "it needs the columns lat and lon, or x and y");
    }
    const bool is_in_degrees = has_degrees && (grid.is_geographic() || !has_metres);
    const char* unit = is_in_degrees ? units::none : units::length;
    const std::vector<double> x = table.values_in(table.find_column(is_in_degrees ? "lon" : "x"), unit);
    const std::vector<double> y = table.values_in(table.find_column(is_in_degrees ? "lat" : "y"), unit);
    for (std::size_t row = 0; row < x.size(); ++row) {
        if (!(std::abs(test.powers[row]) < 300)) {
            refuse_line(file.path, table.lines[row],
                        fmt::format("{:g} dBm is no measurement; remove the row", test.powers[row]));
        }
        test.places.push_back(grid.converted({{x[row], y[row]}, is_in_degrees}, reading));
    }
    warn_of_row(
        table, path, "has lat 0 and lon 0, as a logger writes when it has no fix; remove such rows",
        [&](std::size_t row) { return is_in_degrees && x[row] == 0 && y[row] == 0; }, reading);
    warn_of_row(
        table, path, "has a power above 0 dBm; is its sign lost, or is it a field strength?",
        [&](std::size_t row) { return test.powers[row] > 0; }, reading);
    return test;
}

DriveTest read_drive_test(const Named<DriveTestSettings>& named, int transmitter, const Setup& setup,
                          Reading& reading) {
    const Coordinates& grid = setup.coordinates;
    const std::string path = "model.drive_tests." + named.name;
    const Site& site = setup.transmitters[transmitter].site;
    DriveTest test = read_rows(named.value.file, path, grid, reading);
    test.transmitter = transmitter;
    std::size_t off_terrain = 0;
    for (const Location& place : test.places) {
        const double distance = Track(site.origin, place, grid.is_geographic()).distance();
        test.is_used.push_back(grid.holds(place) && distance <= site.radius && distance >= named.value.min_distance);
        off_terrain += grid.holds(place) ? 0 : 1;
    }
    if (std::count(test.is_used.begin(), test.is_used.end(), true) == 0) {
        throw InputError(
            fmt::format("none of its {} rows is in range of the transmitter and on the terrain", test.places.size()),
            off_terrain > 0 ? "are lat and lon swapped? The terrain has " + grid.bounds() : "");
    }
    if (off_terrain > 0) {
        reading.warn(path, fmt::format("{} of its {} rows are off the terrain, and are skipped", off_terrain,
                                       test.places.size()));
    }
    return test;
}

} // namespace

void read_drive_tests(Setup& setup, Reading& reading) {
    const bool are_placed = !reading.has_errors();
    for (const auto& named : setup.settings.drive_tests) {
        const std::string path = "model.drive_tests." + named.name;
        int transmitter = 0;
        const auto find = [&] {
            transmitter = require_name(named.value.transmitter, names_in(setup.settings.transmitters), "transmitter");
        };
        if (reading.attempt(path + ".transmitter", find) && are_placed) {
            reading.attempt(path + ".file",
                            [&] { setup.drive_tests.push_back(read_drive_test(named, transmitter, setup, reading)); });
        }
    }
}

} // namespace lockstep::radio
