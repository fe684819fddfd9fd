#pragma once

#include "engine/model/problem.hpp"
#include "physics/waves/setup/basin.hpp"
#include "physics/waves/setup/spectra.hpp"

namespace lockstep::waves {

/// The errors and warnings of one wavemaker, at `path`. A text that is returned is for `check` to print.
class WavemakerChecks {
public:
    WavemakerChecks(const Settings& settings, const Geometry& geometry, const RunSettings& run, const Setup& setup,
                    Reading& reading, std::string path)
        : settings_(settings), geometry_(geometry), run_(run), setup_(setup), reading_(reading),
          path_(std::move(path)) {}

    /// Throws an InputError unless the line lies in open water.
    [[nodiscard]] SourceLine line_at(double x) const;

    /// `profile` is the source's share in each column, per metre.
    void check_place(double x, const SourceLine& line, std::span<const double> profile) const;

    [[nodiscard]] std::string check_peak(const Wavemaker& maker, const SourceLine& line) const;
    void check_sea(const Wavemaker& maker, const Sea& sea, const SourceLine& line) const;
    [[nodiscard]] std::string check_record(const Record& record, double start, const SourceLine& line) const;

private:
    void require_clear_of_sponges(double x) const;
    [[nodiscard]] bool has_land_in(int column) const;
    void warn_if_backed_by_wall(double x) const;
    [[nodiscard]] std::string check_resolution(double k, const SourceLine& line) const;
    void warn_of_lost_energy(double share) const;
    void warn_of_directions(const Wavemaker& maker, const Sea& sea, const SourceLine& line) const;

    const Settings& settings_;
    const Geometry& geometry_;
    const RunSettings& run_;
    const Setup& setup_;
    Reading& reading_;
    std::string path_;
};

} // namespace lockstep::waves
