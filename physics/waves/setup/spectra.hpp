#pragma once

#include "physics/waves/settings.hpp"
#include "physics/waves/setup/linear_waves.hpp"

/// From the waves that a wavemaker is asked for to the strength of its source.
namespace lockstep::waves {

/// The water at a wavemaker's line.
struct SourceLine {
    LinearWaves waves;
    double spacing;
    double period_in_y; ///< of a periodic grid, or 0
    bool plane;

    static constexpr double reach_in_widths = 4; ///< where the profile is cut off

    /// Of the source's Gaussian profile.
    [[nodiscard]] double width() const { return maths::max(2 * spacing, waves.depth / 2); }

    /// Of the shortest wave that it can make.
    [[nodiscard]] double greatest_wavenumber() const {
        return maths::min(maths::pi / waves.depth, maths::pi / (4 * spacing));
    }

    /// The wavenumber along the line. On a periodic grid it is one that fits.
    [[nodiscard]] double wavenumber_along(double k, double direction) const;

    /// The source's strength for a wave of unit amplitude.
    [[nodiscard]] double gain(double k, double ky) const;
};

struct Wave {
    double frequency;
    double amplitude;
    double direction;
    double phase;
};

struct Sea {
    std::vector<Wave> waves;
    double lost_share = 0; ///< of the energy, in waves too short to be made
};

/// The components of a `jonswap` or `tma` wavemaker. `place` is its number in the file.
Sea random_sea(const Wavemaker& maker, const SourceLine& line, std::uint32_t place, std::uint64_t seed);

/// The mean and the standard deviation, by energy, of the directions that its waves take on the grid.
std::array<double, 2> directions_made(const Sea& sea, const SourceLine& line);

/// A source's strength at even intervals from t = 0.
struct Record {
    std::vector<double> strengths;
    double interval = 0;
    double end = 0;
    double lost_share = 0;
    double peak_wavenumber = 0; ///< of the waves that are made
};

/// The strength that sends out the surface `eta` at `times`.
Record record_for(const std::vector<double>& times, const std::vector<double>& eta, const SourceLine& line);

} // namespace lockstep::waves
