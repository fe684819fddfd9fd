#pragma once

#include "engine/model/problem.hpp"
#include "physics/radio/setup/coordinates.hpp"

namespace lockstep::radio {

/// No ground is outside these, so such a value marks a void that the file does not declare.
inline constexpr Range true_heights{-1000, 9000};

/// A transmitter with its defaults filled in, and on the grid.
struct Transmitter {
    std::string name;
    Site site;
    Sector sector;
};

struct Point {
    Location place;
    double height = 0;
};

struct Link {
    Site site; ///< its transmitter, with the path's own latitude in the model
    double rx_height = 0;
    std::optional<double> eirp;
    std::optional<Location> to; ///< if it follows the terrain
    PathProfile profile;
    double clutter_loss = 0;
};

struct DriveTest {
    int transmitter = 0;
    std::vector<Location> places; ///< on the grid
    std::vector<double> powers;
    std::vector<bool> is_used;
};

/// Of a map, and of the terrain that is read.
inline constexpr double most_cells = 2e9;

/// The terrain before any of it is read.
struct TerrainSource {
    Lattice cells;
    std::vector<RasterFile> tiles; ///< none for a formula
};

/// The arrays of a `Ground`.
struct GroundArrays {
    std::vector<float> heights;
    std::vector<float> clutter_heights;
    std::vector<std::uint8_t> codes;
    std::vector<ClutterClass> classes;

    [[nodiscard]] std::size_t bytes() const {
        return sizeof(float) * (heights.size() + clutter_heights.size()) + codes.size();
    }
};

/// A checked model, on the host.
struct Setup {
    const Settings& settings;
    RunSettings run{};
    Coordinates coordinates{};
    std::optional<Lattice> map{};
    std::vector<Transmitter> transmitters{};
    std::vector<Point> points{};
    std::vector<Link> links{};
    std::vector<DriveTest> drive_tests{};

    GroundArrays arrays{};
    std::vector<Site> sites{};
    std::vector<Sector> sectors{};
    std::vector<Antenna> antennas{}; ///< as listed, and then an isotropic one
    std::vector<PatternRow> patterns{};
    Network network{}; ///< over those, and for double precision

    std::vector<Fact> facts{};
};

void prepare_setup(Setup& setup, Reading& reading);

/// How much of a track one parabola may follow, so that its error is below that of the arithmetic.
double longest_stretch(const Ground& ground, Precision precision);

/// Throws a RunFailure if the host has not so many bytes free.
void require_memory(double bytes, const char* purpose);

// Its stages.
TerrainSource open_terrain(Setup& setup, Reading& reading);
void read_antennas(Setup& setup, Reading& reading);
void place_transmitters(Setup& setup, Reading& reading);
void place_links(Setup& setup, Reading& reading);
void read_drive_tests(Setup& setup, Reading& reading);
void choose_window(Setup& setup, const TerrainSource& terrain, Reading& reading);
void read_heights(Setup& setup, const TerrainSource& terrain, Reading& reading);
void read_clutter(Setup& setup, Reading& reading);
void gather_sites(Setup& setup);
void draw_link_profiles(Setup& setup);

/// The cells between outer edges. An extent that is no whole number of cells is warned of, as the key at `path`.
Lattice lattice_between(Interval x, Interval y, double size, const std::string& path, Reading& reading);

/// The part of a ground's window that is on the terrain.
CellWindow inner_window(const Ground& ground);

/// Fills the rest of the window from the nearest cells of that part.
template <class T>
void repeat_outwards(const Ground& ground, std::vector<T>& values) {
    const CellWindow& whole = ground.window;
    const CellWindow inner = inner_window(ground);
    for (int row = whole.row; row < whole.row + whole.rows; ++row) {
        const int from = std::clamp(row, inner.row, inner.row + inner.rows - 1);
        for (int column = whole.column; column < whole.column + whole.columns; ++column) {
            column += from == row && column == inner.column ? inner.columns - 1 : 0;
            values[ground.index_of(column, row)] =
                values[ground.index_of(std::clamp(column, inner.column, inner.column + inner.columns - 1), from)];
        }
    }
}

/// Throws an InputError if the model cannot take this frequency or antenna height.
void require_frequency(const Propagation& model, double frequency);
void require_height(const Propagation& model, double height);

} // namespace lockstep::radio
