#include "physics/waves/setup/spectra.hpp"

#include "engine/compute/fourier.hpp"
#include "engine/compute/interpolation.hpp"
#include "engine/compute/normal_distribution.hpp"
#include "engine/compute/philox.hpp"

#include <fmt/core.h>

namespace lockstep::waves {
namespace {

using maths::pi;
using maths::square;

/// Hasselmann et al. (1973), up to a constant factor. `ratio` is the frequency over that of the peak.
double jonswap_density(double ratio, double gamma) {
    const double width = ratio < 1 ? 0.07 : 0.09;
    return std::pow(ratio, -5) * std::exp(-1.25 * std::pow(ratio, -4)) *
           std::pow(gamma, std::exp(-square((ratio - 1) / width) / 2));
}

/// What finite depth leaves of the spectrum: Thompson and Vincent's form of Kitaigorodskii's factor.
double tma_factor(double omega, double depth) {
    const double scaled = omega * std::sqrt(depth / gravity<double>);
    return scaled < 1 ? square(scaled) / 2 : 1 - square(std::max(0.0, 2 - scaled)) / 2;
}

/// Steps of the golden ratio spread neighbouring frequencies evenly over the distribution of directions.
double direction_of(std::uint32_t component, const Wavemaker& maker) {
    constexpr double golden_step = 0.6180339887;
    const double quantile = std::fmod(0.5 + golden_step * component, 1.0);
    return std::clamp(maker.direction + maker.spread * probit(quantile), -widest_direction, widest_direction);
}

double least_interval(const std::vector<double>& times) {
    double least = maths::infinity;
    for (std::size_t index = 1; index < times.size(); ++index) {
        least = std::min(least, times[index] - times[index - 1]);
    }
    return least;
}

/// From 0 to twice the last time, with zeros outside the record, so that the transform does not wrap its end round.
std::vector<double> resampled(const std::vector<double>& times, const std::vector<double>& eta, double interval) {
    constexpr double most_samples = 1 << 24;
    const double count = std::round(2 * times.back() / interval);
    if (count > most_samples) {
        throw InputError(
            fmt::format("the record ends at {:g} s and its least interval is {:g} s, which makes over {:.0f} samples",
                        times.back(), interval, most_samples / 2),
            "count its time from the start of the run, and drop rows that are very close together");
    }
    std::vector<double> samples(std::size_t(count) + 1);
    const double rounding = 1e-6 * interval;
    for (std::size_t index = 0; index < samples.size(); ++index) {
        const double time = double(index) * interval;
        samples[index] =
            time >= times.front() - rounding && time <= times.back() + rounding ? interpolate(times, eta, time) : 0;
    }
    return samples;
}

} // namespace

double SourceLine::wavenumber_along(double k, double direction) const {
    const double wanted = plane ? k * std::sin(direction) : 0;
    if (period_in_y == 0) {
        return wanted;
    }
    const double quantum = 2 * pi / period_in_y;
    const double multiples = std::round(wanted / quantum);
    const bool too_oblique = std::abs(multiples) * quantum > 0.9 * k;
    return (too_oblique ? multiples - std::copysign(1.0, multiples) : multiples) * quantum;
}

double SourceLine::gain(double k, double ky) const {
    const double kx = std::sqrt(k * k - ky * ky);
    return 2 * waves.group_speed(k) * (ky == 0 ? 1 : kx / k) * std::exp(square(kx * width()) / 4);
}

Sea random_sea(const Wavemaker& maker, const SourceLine& line, std::uint32_t place, std::uint64_t seed) {
    const auto [low, high] = *maker.frequencies;
    Sea sea;
    double kept = 0;
    double lost = 0;
    for (std::uint32_t index = 0; index < maker.components; ++index) {
        const double frequency = low + (index + 0.5) * (high - low) / double(maker.components);
        const double depth_factor =
            maker.type == Wavemaker::Type::tma ? tma_factor(2 * pi * frequency, line.waves.depth) : 1;
        const double energy = jonswap_density(frequency * maker.period, maker.gamma) * depth_factor;
        if (line.waves.wavenumber(2 * pi * frequency) > line.greatest_wavenumber()) {
            lost += energy; // its gain would wreck the run
            continue;
        }
        kept += energy;
        const double phase = 2 * pi * 0x1p-32 * philox({index, place, 0, 0}, seed)[0];
        sea.waves.push_back({frequency, std::sqrt(energy), direction_of(index, maker), phase});
    }
    if (!(kept > 0)) {
        throw InputError("the band of frequencies holds no wave that this wavemaker can make");
    }
    for (Wave& wave : sea.waves) {
        wave.amplitude *= maker.height / std::sqrt(8 * kept);
    }
    sea.lost_share = lost / (kept + lost);
    return sea;
}

std::array<double, 2> directions_made(const Sea& sea, const SourceLine& line) {
    double energy = 0;
    double sum = 0;
    double squares = 0;
    for (const Wave& wave : sea.waves) {
        const double k = line.waves.wavenumber(2 * pi * wave.frequency);
        const double direction = std::asin(line.wavenumber_along(k, wave.direction) / k);
        energy += square(wave.amplitude);
        sum += square(wave.amplitude) * direction;
        squares += square(wave.amplitude * direction);
    }
    return {sum / energy, std::sqrt(std::max(0.0, squares / energy - square(sum / energy)))};
}

Record record_for(const std::vector<double>& times, const std::vector<double>& eta, const SourceLine& line) {
    if (times.size() < 2 || times.back() <= 0) {
        throw InputError("the record needs at least two rows, and must end after t = 0");
    }
    const double interval = least_interval(times);
    Spectrum spectrum = fourier_transform(resampled(times, eta, interval));
    const double shortest = line.greatest_wavenumber();
    Record record{{}, interval, 1.5 * times.back()};
    double total = 0;
    double made = 0;
    double peak = 0;
    for (std::size_t bin = 0; bin < spectrum.size(); ++bin) {
        const double cycles = double(std::min(bin, spectrum.size() - bin));
        const double k = line.waves.wavenumber(2 * pi * cycles / (double(spectrum.size()) * interval));
        const double taper = std::clamp(5 * (1 - k / shortest), 0.0, 1.0);
        const double energy = std::norm(spectrum[bin] * taper);
        total += std::norm(spectrum[bin]);
        made += energy;
        record.peak_wavenumber = energy > peak ? k : record.peak_wavenumber;
        peak = std::max(peak, energy);
        spectrum[bin] *= taper > 0 ? line.gain(k, 0) * taper : 0;
    }
    record.lost_share = total > 0 ? 1 - made / total : 0;
    record.strengths = inverse_fourier_transform(spectrum);
    record.strengths.resize(std::size_t(record.end / interval) + 2);
    return record;
}

} // namespace lockstep::waves
