#include "physics/waves/setup/wavemakers.hpp"

#include "engine/input/table.hpp"
#include "physics/waves/setup/spectra.hpp"

#include <fmt/core.h>
#include <map>

namespace lockstep::waves {
namespace {

using maths::pi;

constexpr double reach_in_widths = 4;
constexpr double notable_turn = 5 * maths::pi / 180;
constexpr std::size_t largest_mode = 32; ///< in components, since one thread sums them

std::string metres(double length) {
    return readable(length, units::length, 3);
}

/// Adds one wavemaker after another to the tables.
class Builder {
public:
    Builder(const Settings& settings, const Geometry& geometry, const RunSettings& run, Setup& setup, Reading& reading)
        : settings_(settings), geometry_(geometry), run_(run), setup_(setup), tables_(setup.sources),
          reading_(reading) {
        tables_.reach.assign(geometry.x.count, 0);
    }

    /// Returns what `check` says of it.
    std::string add(const std::string& path, Wavemaker maker, std::uint32_t place) {
        path_ = path;
        std::optional<SourceLine> line;
        if (!reading_.attempt(path + ".x", [&] { line = line_at(maker.x); })) {
            return "";
        }
        add_profile(maker.x, line->width());
        warn_if_backed_by_wall(maker.x);
        std::string facts = "depth " + metres(line->waves.depth);
        if (maker.type == Wavemaker::Type::series) {
            reading_.attempt(path + ".eta", [&] { facts += add_record(maker.eta, *line); });
            return facts;
        }
        fill_defaults(maker);
        const bool regular = maker.type == Wavemaker::Type::regular;
        if (reading_.attempt(path + (regular ? ".period" : ".peak_period"),
                             [&] { facts += check_peak(maker, *line); })) {
            reading_.attempt(path + ".frequencies", [&] {
                const Wave only{1 / maker.period, maker.height / 2, maker.direction, pi / 2};
                add_waves(regular ? std::vector{only} : spectral_waves(maker, *line, place), *maker.ramp, *line);
            });
        }
        return facts;
    }

    void finish() {
        for (int row = 0; row < geometry_.y.count; ++row) {
            for (const double ky : mode_wavenumbers_) {
                tables_.across.push_back(maths::portable::phasor(ky * geometry_.y.at(row) / (2 * pi)));
            }
        }
    }

private:
    void require_clear_of_sponges(double x) const {
        const Boundaries& sides = settings_.boundaries;
        const double rounding = 1e-6 * geometry_.x.step;
        const bool in_west = x < geometry_.x.at(-0.5) + sides.west.width - rounding;
        const bool in_east =
            sides.east.width > 0 && x > geometry_.x.at(geometry_.x.count - 0.5) - sides.east.width + rounding;
        if (in_west || in_east) {
            throw InputError(fmt::format("the line is inside the {} sponge", in_west ? "west" : "east"),
                             "move it further in, or make the sponge narrower");
        }
    }

    SourceLine line_at(double x) {
        geometry_.require_inside({x, geometry_.y.first});
        require_clear_of_sponges(x);
        const int column = std::clamp(int(std::floor(geometry_.x.index_of(x) + 0.5 + 1e-9)), 0, geometry_.x.count - 1);
        double sum = 0;
        Pair extremes{maths::infinity, 0};
        for (int row = 0; row < geometry_.y.count; ++row) {
            const double depth = -setup_.bed[setup_.grid.index(column, row)];
            if (depth <= settings_.dry_depth) {
                throw InputError(fmt::format("the line is dry at y = {:.10g} m", geometry_.y.at(row)),
                                 "it must lie in water all along");
            }
            sum += depth;
            extremes = {std::min(extremes[0], depth), std::max(extremes[1], depth)};
        }
        const double mean = sum / geometry_.y.count;
        if (extremes[1] - extremes[0] > 0.1 * mean) {
            reading_.warn(
                path_,
                fmt::format("the depth along the line varies by over 10 %, from {} to {}, so the wave height will too",
                            metres(extremes[0]), metres(extremes[1])));
        }
        const double period_in_y = setup_.grid.y.periodic ? geometry_.y.count * geometry_.y.step : 0;
        return {{mean, settings_.alpha, settings_.dispersive}, geometry_.x.step, period_in_y, setup_.grid.is_plane()};
    }

    [[nodiscard]] bool has_land_in(int column) const {
        for (int row = 0; row < geometry_.y.count; ++row) {
            if (-setup_.bed[setup_.grid.index(column, row)] <= settings_.dry_depth) {
                return true;
            }
        }
        return false;
    }

    void warn_if_backed_by_wall(double x) {
        const Boundaries& sides = settings_.boundaries;
        const bool west = geometry_.x.index_of(x) < geometry_.x.count / 2.0;
        const bool bare_wall = (west ? sides.west : sides.east).type == Boundary::Type::wall &&
                               !has_land_in(west ? 0 : geometry_.x.count - 1);
        if (bare_wall || sides.west.width + sides.east.width == 0) {
            reading_.warn(path_,
                          "it radiates both ways, and there is no sponge behind it, so those waves will come back");
        }
    }

    void add_profile(double x, double width) {
        double sum = 0;
        bool reaches_land = false;
        for (int column = 0; column < geometry_.x.count; ++column) {
            const double distance = (geometry_.x.at(column) - x) / width;
            const bool near = std::abs(distance) < reach_in_widths;
            tables_.profiles.push_back(near ? std::exp(-distance * distance) / (width * std::sqrt(pi)) : 0);
            tables_.reach[column] = near ? 1 : tables_.reach[column];
            sum += tables_.profiles.back() * geometry_.x.step;
            reaches_land = reaches_land || (near && has_land_in(column));
        }
        if (reaches_land) {
            reading_.warn(
                path_,
                fmt::format(
                    "its source pours water on land, which gives a false run-up; keep the line {} from the shore",
                    metres(reach_in_widths * width)));
        }
        if (sum < 0.99) {
            reading_.warn(
                path_,
                fmt::format("the side of the grid cuts off {:.0f} % of the source, so its waves will not have the "
                            "height asked for; keep it {} from the side",
                            100 * (1 - sum), metres(2 * width)));
        }
    }

    void fill_defaults(Wavemaker& maker) {
        if (!maker.ramp) {
            maker.ramp = 2 * maker.period;
            reading_.fill(path_ + ".ramp", fmt::format("{} s", *maker.ramp));
        }
        if (!maker.frequencies && maker.type != Wavemaker::Type::regular) {
            maker.frequencies = {0.5 / maker.period, 2.5 / maker.period};
            reading_.fill(path_ + ".frequencies",
                          fmt::format("[{} Hz, {} Hz]", (*maker.frequencies)[0], (*maker.frequencies)[1]));
        }
    }

    std::string check_resolution(double k, const SourceLine& line) {
        const double cells = 2 * pi / k / line.spacing;
        if (cells < 20) {
            reading_.warn(
                path_,
                fmt::format("there are {:.1f} cells per wavelength; with under 20 the waves lose height", cells));
        }
        return fmt::format(", kd {:.3g}, {:.1f} cells per wavelength", k * line.waves.depth, cells);
    }

    std::string check_peak(const Wavemaker& maker, const SourceLine& line) {
        const double k = line.waves.wavenumber(2 * pi / maker.period);
        if (k > line.greatest_wavenumber()) {
            const bool too_deep = k * line.waves.depth > pi;
            throw InputError(fmt::format("these waves are too short: a wavemaker here makes none shorter than {}",
                                         metres(2 * pi / line.greatest_wavenumber())),
                             too_deep ? "kd is over pi; use a longer period or shallower water"
                                      : "a wavelength needs at least 8 cells; use a longer period or a finer grid");
        }
        const double wavelength = 2 * pi / k;
        const std::string facts = check_resolution(k, line);
        const Boundaries& sides = settings_.boundaries;
        const std::array<std::pair<const char*, Boundary>, 4> named{
            {{"west", sides.west}, {"east", sides.east}, {"south", sides.south}, {"north", sides.north}}};
        for (const auto& [name, side] : std::span(named).first(line.plane ? 4 : 2)) {
            if (side.width > 0 && side.width < wavelength) {
                reading_.warn(path_,
                              fmt::format("the {} sponge is narrower than the wavelength of {}, so it will reflect",
                                          name, metres(wavelength)));
            }
        }
        const double direction = std::asin(line.wavenumber_along(k, maker.direction) / k);
        if (maker.type == Wavemaker::Type::regular && std::abs(direction - maker.direction) > notable_turn) {
            reading_.warn(path_, fmt::format("the waves will travel at {}, the nearest direction that fits the grid",
                                             readable(direction, units::angle, 3)));
        }
        return fmt::format("{}, direction {:.2f} deg", facts, direction * 180 / pi + 0.0);
    }

    void warn_of_lost_energy(double share) {
        if (share > 0.05) {
            reading_.warn(
                path_,
                fmt::format("{:.1f} % of the energy is in waves too short to be made, which are dropped", 100 * share));
        }
    }

    void warn_of_directions(const Wavemaker& maker, const Sea& sea, const SourceLine& line) {
        const auto [mean, spread] = directions_made(sea, line);
        if (std::abs(mean - maker.direction) > notable_turn || std::abs(spread - maker.spread) > notable_turn) {
            reading_.warn(path_, fmt::format("the sea will travel at {:.1f} deg with a spread of {:.1f} deg, since "
                                             "each wave must fit the grid, and keep within 60 deg of the x axis",
                                             mean * 180 / pi + 0.0, spread * 180 / pi));
        }
    }

    std::vector<Wave> spectral_waves(const Wavemaker& maker, const SourceLine& line, std::uint32_t place) {
        Sea sea = random_sea(maker, line, place, run_.seed);
        warn_of_lost_energy(sea.lost_share);
        warn_of_directions(maker, sea, line);
        if (1 / maker.period < (*maker.frequencies)[0] || 1 / maker.period > (*maker.frequencies)[1]) {
            reading_.warn(path_,
                          "the peak lies outside frequencies, so the whole height goes into the spectrum's flank");
        }
        const double repeat = double(maker.components) / ((*maker.frequencies)[1] - (*maker.frequencies)[0]);
        if (run_.end.expected_time(setup_.first_step) > repeat) {
            reading_.warn(path_, fmt::format("the sea repeats after {}, before the run ends; use more components",
                                             readable(repeat, units::time)));
        }
        return std::move(sea.waves);
    }

    void add_waves(const std::vector<Wave>& waves, double ramp, const SourceLine& line) {
        std::map<double, std::vector<Component>> by_ky;
        for (const Wave& wave : waves) {
            const double k = line.waves.wavenumber(2 * pi * wave.frequency);
            const double ky = line.wavenumber_along(k, wave.direction);
            by_ky[ky].push_back({wave.frequency, wave.phase / (2 * pi), wave.amplitude * line.gain(k, ky)});
        }
        const int first_mode = int(tables_.modes.size());
        for (const auto& [ky, components] : by_ky) {
            for (std::size_t index = 0; index < components.size(); ++index) {
                if (index % largest_mode == 0) {
                    tables_.modes.push_back({int(tables_.components.size()), 0});
                    mode_wavenumbers_.push_back(ky);
                }
                tables_.components.push_back(components[index]);
                tables_.modes.back().end = int(tables_.components.size());
            }
        }
        tables_.makers.push_back({first_mode, int(tables_.modes.size()), ramp});
    }

    std::string add_record(const InputFile& file, const SourceLine& line) {
        const Table table = read_two_columns(file.path, units::time);
        table.require_rising(0);
        const std::vector<double> times = table.values_in(0, units::time);
        const Record record = record_for(times, table.values_in(1, units::length, file.unit), line);
        warn_of_lost_energy(record.lost_share);
        if (times.front() < 0) {
            reading_.warn(path_, "the record starts before t = 0, and that part is left out");
        } else if (times.front() > run_.end.expected_time(setup_.first_step)) {
            reading_.warn(path_, "the record starts after the run ends");
        }
        tables_.makers.push_back(
            {0, 0, 0, int(tables_.records.size()), int(record.strengths.size()), record.interval, record.end});
        tables_.records.insert(tables_.records.end(), record.strengths.begin(), record.strengths.end());
        return record.peak_wavenumber > 0 ? check_resolution(record.peak_wavenumber, line) : "";
    }

    const Settings& settings_;
    const Geometry& geometry_;
    const RunSettings& run_;
    const Setup& setup_;
    SourceTables& tables_;
    Reading& reading_;
    std::string path_;
    std::vector<double> mode_wavenumbers_;
};

} // namespace

std::vector<Fact> set_wavemakers(const Settings& settings, const Geometry& geometry, const RunSettings& run,
                                 Setup& setup, Reading& reading) {
    Builder builder(settings, geometry, run, setup, reading);
    std::vector<Fact> facts;
    std::uint32_t place = 0;
    for (const auto& [name, maker] : settings.wavemakers) {
        if (const std::string path = "model.wavemakers." + name; reading.is_sound(path)) {
            facts.push_back({"wavemaker", name + ": " + builder.add(path, maker, place)});
        }
        ++place;
    }
    builder.finish();
    return facts;
}

double wavemaker_bytes(const Settings& settings) {
    const auto [columns, rows] = cell_counts(settings.grid);
    const bool periodic = settings.boundaries.south.type == Boundary::Type::periodic;
    double bytes = 0;
    for (const auto& [name, maker] : settings.wavemakers) {
        const auto components = double(maker.components + 1);
        // A wave has at least 8 cells, which bounds how many fit a periodic grid.
        const double modes = periodic ? std::min(components, rows / 4 + 1 + components / largest_mode) : components;
        bytes += (rows + 2 * stages) * modes * sizeof(Phasor) + (columns + stages * rows) * sizeof(double);
    }
    return bytes;
}

} // namespace lockstep::waves
