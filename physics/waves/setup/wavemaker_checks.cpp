#include "physics/waves/setup/wavemaker_checks.hpp"

#include <fmt/core.h>

namespace lockstep::waves {
namespace {

using maths::pi;

constexpr double notable_turn = 5 * pi / 180;

std::string metres(double length) {
    return readable(length, units::length, 3);
}

} // namespace

void WavemakerChecks::require_clear_of_sponges(double x) const {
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

SourceLine WavemakerChecks::line_at(double x) const {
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

bool WavemakerChecks::has_land_in(int column) const {
    for (int row = 0; row < geometry_.y.count; ++row) {
        if (-setup_.bed[setup_.grid.index(column, row)] <= settings_.dry_depth) {
            return true;
        }
    }
    return false;
}

void WavemakerChecks::warn_if_backed_by_wall(double x) const {
    const Boundaries& sides = settings_.boundaries;
    const bool west = geometry_.x.index_of(x) < geometry_.x.count / 2.0;
    const bool bare_wall =
        (west ? sides.west : sides.east).type == Boundary::Type::wall && !has_land_in(west ? 0 : geometry_.x.count - 1);
    if (bare_wall || sides.west.width + sides.east.width == 0) {
        reading_.warn(path_, "it radiates both ways, and there is no sponge behind it, so those waves will come back");
    }
}

void WavemakerChecks::check_place(double x, const SourceLine& line, std::span<const double> profile) const {
    double sum = 0;
    bool reaches_land = false;
    for (int column = 0; column < geometry_.x.count; ++column) {
        sum += profile[column] * geometry_.x.step;
        reaches_land = reaches_land || (profile[column] > 0 && has_land_in(column));
    }
    if (reaches_land) {
        reading_.warn(
            path_,
            fmt::format("its source pours water on land, which gives a false run-up; keep the line {} from the shore",
                        metres(SourceLine::reach_in_widths * line.width())));
    }
    if (sum < 0.99) {
        reading_.warn(
            path_, fmt::format("the side of the grid cuts off {:.0f} % of the source, so its waves will not have the "
                               "height asked for; keep it {} from the side",
                               100 * (1 - sum), metres(2 * line.width())));
    }
    warn_if_backed_by_wall(x);
}

std::string WavemakerChecks::check_resolution(double k, const SourceLine& line) const {
    const double cells = 2 * pi / k / line.spacing;
    if (cells < 20) {
        reading_.warn(path_,
                      fmt::format("there are {:.1f} cells per wavelength; with under 20 the waves lose height", cells));
    }
    return fmt::format(", kd {:.3g}, {:.1f} cells per wavelength", k * line.waves.depth, cells);
}

std::string WavemakerChecks::check_peak(const Wavemaker& maker, const SourceLine& line) const {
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
            reading_.warn(path_, fmt::format("the {} sponge is narrower than the wavelength of {}, so it will reflect",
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

void WavemakerChecks::warn_of_lost_energy(double share) const {
    if (share > 0.05) {
        reading_.warn(path_, fmt::format("{:.1f} % of the energy is in waves too short to be made, which are dropped",
                                         100 * share));
    }
}

void WavemakerChecks::warn_of_directions(const Wavemaker& maker, const Sea& sea, const SourceLine& line) const {
    const auto [mean, spread] = directions_made(sea, line);
    if (std::abs(mean - maker.direction) > notable_turn || std::abs(spread - maker.spread) > notable_turn) {
        reading_.warn(path_, fmt::format("the sea will travel at {:.1f} deg with a spread of {:.1f} deg, since "
                                         "each wave must fit the grid, and keep within 60 deg of the x axis",
                                         mean * 180 / pi + 0.0, spread * 180 / pi));
    }
}

void WavemakerChecks::check_sea(const Wavemaker& maker, const Sea& sea, const SourceLine& line) const {
    warn_of_lost_energy(sea.lost_share);
    warn_of_directions(maker, sea, line);
    if (1 / maker.period < (*maker.frequencies)[0] || 1 / maker.period > (*maker.frequencies)[1]) {
        reading_.warn(path_, "the peak lies outside frequencies, so the whole height goes into the spectrum's flank");
    }
    const double repeat = double(maker.components) / ((*maker.frequencies)[1] - (*maker.frequencies)[0]);
    if (run_.end.expected_time(setup_.first_step) > repeat) {
        reading_.warn(path_, fmt::format("the sea repeats after {}, before the run ends; use more components",
                                         readable(repeat, units::time)));
    }
}

std::string WavemakerChecks::check_record(const Record& record, double start, const SourceLine& line) const {
    warn_of_lost_energy(record.lost_share);
    if (start < 0) {
        reading_.warn(path_, "the record starts before t = 0, and that part is left out");
    } else if (start > run_.end.expected_time(setup_.first_step)) {
        reading_.warn(path_, "the record starts after the run ends");
    }
    return record.peak_wavenumber > 0 ? check_resolution(record.peak_wavenumber, line) : "";
}

} // namespace lockstep::waves
