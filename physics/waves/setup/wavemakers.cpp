#include "physics/waves/setup/wavemakers.hpp"

#include "engine/input/table.hpp"
#include "physics/waves/setup/wavemaker_checks.hpp"

#include <fmt/core.h>
#include <map>

namespace lockstep::waves {
namespace {

using maths::pi;

constexpr std::size_t largest_mode = 32; ///< in components, since one thread sums them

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
        const WavemakerChecks checks(settings_, geometry_, run_, setup_, reading_, path);
        std::optional<SourceLine> line;
        if (!reading_.attempt(path + ".x", [&] { line = checks.line_at(maker.x); })) {
            return "";
        }
        checks.check_place(maker.x, *line, add_profile(maker.x, line->width()));
        std::string facts = "depth " + readable(line->waves.depth, units::length, 3);
        if (maker.type == Wavemaker::Type::series) {
            reading_.attempt(path + ".eta", [&] { facts += add_record(maker.eta, *line, checks); });
            return facts;
        }
        fill_defaults(path, maker);
        const bool regular = maker.type == Wavemaker::Type::regular;
        if (reading_.attempt(path + (regular ? ".period" : ".peak_period"),
                             [&] { facts += checks.check_peak(maker, *line); })) {
            reading_.attempt(path + ".frequencies", [&] {
                const Wave only{1 / maker.period, maker.height / 2, maker.direction, pi / 2};
                add_waves(regular ? std::vector{only} : spectral_waves(maker, *line, place, checks), *maker.ramp,
                          *line);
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
    std::span<const double> add_profile(double x, double width) {
        for (int column = 0; column < geometry_.x.count; ++column) {
            const double distance = (geometry_.x.at(column) - x) / width;
            const bool near = std::abs(distance) < SourceLine::reach_in_widths;
            tables_.profiles.push_back(near ? std::exp(-distance * distance) / (width * std::sqrt(pi)) : 0);
            tables_.reach[column] = near ? 1 : tables_.reach[column];
        }
        return std::span(tables_.profiles).last(geometry_.x.count);
    }

    void fill_defaults(const std::string& path, Wavemaker& maker) {
        if (!maker.ramp) {
            maker.ramp = 2 * maker.period;
            reading_.fill(path + ".ramp", fmt::format("{} s", *maker.ramp));
        }
        if (!maker.frequencies && maker.type != Wavemaker::Type::regular) {
            maker.frequencies = {0.5 / maker.period, 2.5 / maker.period};
            reading_.fill(path + ".frequencies",
                          fmt::format("[{} Hz, {} Hz]", (*maker.frequencies)[0], (*maker.frequencies)[1]));
        }
    }

    [[nodiscard]] std::vector<Wave> spectral_waves(const Wavemaker& maker, const SourceLine& line, std::uint32_t place,
                                                   const WavemakerChecks& checks) const {
        Sea sea = random_sea(maker, line, place, run_.seed);
        checks.check_sea(maker, sea, line);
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

    std::string add_record(const InputFile& file, const SourceLine& line, const WavemakerChecks& checks) {
        const Table table = read_two_columns(file.path, units::time);
        table.require_rising(0);
        const std::vector<double> times = table.values_in(0, units::time);
        const Record record = record_for(times, table.values_in(1, units::length, file.unit), line);
        tables_.makers.push_back(
            {0, 0, 0, int(tables_.records.size()), int(record.strengths.size()), record.interval, record.end});
        tables_.records.insert(tables_.records.end(), record.strengths.begin(), record.strengths.end());
        return checks.check_record(record, times.front(), line);
    }

    const Settings& settings_;
    const Geometry& geometry_;
    const RunSettings& run_;
    const Setup& setup_;
    SourceTables& tables_;
    Reading& reading_;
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
