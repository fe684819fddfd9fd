#include "engine/compute/fourier.hpp"
#include "engine/compute/line_fit.hpp"
#include "physics/beams/analysis/history.hpp"

#include <fmt/core.h>
#include <numeric>

namespace lockstep::beams {
namespace {

/// The amplitudes A_m of one plane's coupled-bunch modes.
class Modes {
public:
    Modes(const std::vector<Sample>& window, int plane, const Setup& setup)
        : setup_(setup), plane_(plane), origins_(setup.bunches()),
          period_(std::accumulate(setup.fill.buckets.begin(), setup.fill.buckets.end(), setup.harmonic_number(),
                                  [](int a, int b) { return std::gcd(a, b); })) {
        for (std::size_t bunch = 0; bunch < origins_.size(); ++bunch) {
            phases_.push_back(std::polar(1.0, 2 * maths::pi * setup.tune_of(plane) * setup.fill.buckets[bunch] /
                                                  setup.harmonic_number()));
            const double first = window.front().bunches[bunch].mean[axis::tau];
            double offsets = 0;
            for (const Sample& sample : window) {
                offsets += sample.bunches[bunch].mean[axis::tau] - first;
            }
            origins_[bunch] = plane == z_plane ? first + offsets / double(window.size()) : 0;
        }
    }

    [[nodiscard]] int count() const { return setup_.harmonic_number() / period_; }

    [[nodiscard]] Spectrum at(const Sample& sample) const {
        Spectrum by_bucket(count());
        for (std::size_t index = 0; index < origins_.size(); ++index) {
            const Bunch& bunch = sample.bunches[index];
            const Phasor centroid(bunch.mean[2 * plane_] - origins_[index],
                                  bunch.mean[2 * plane_ + 1] * (plane_ == z_plane ? setup_.seconds_per_delta() : 1));
            by_bucket[setup_.fill.buckets[index] / period_] = bunch.charge * centroid * phases_[index];
        }
        return synthesis_(by_bucket);
    }

private:
    const Setup& setup_;
    int plane_;
    std::vector<double> origins_;
    int period_; ///< in buckets, of which all that are filled are multiples
    FourierSynthesis synthesis_;
    std::vector<Phasor> phases_;
};

/// Of the logarithm of one mode's amplitude, and of its phase against the bare tune.
std::array<LineFit, 2> fit_mode(const std::vector<Sample>& window, const Modes& modes, int mode, double tune) {
    std::vector<double> turns;
    std::vector<double> logarithms;
    std::vector<double> phases;
    for (const Sample& sample : window) {
        const Phasor amplitude =
            modes.at(sample)[mode] *
            std::polar(1.0, 2 * maths::pi * std::fmod(std::fmod(tune, 1) * double(sample.turn), 1));
        if (std::abs(amplitude) > 0) {
            const double before = phases.empty() ? 0 : phases.back();
            turns.push_back(double(sample.turn));
            logarithms.push_back(std::log(std::abs(amplitude)));
            phases.push_back(before + std::remainder(std::arg(amplitude) - before, 2 * maths::pi));
        }
    }
    return turns.size() < 2 ? std::array<LineFit, 2>()
                            : std::array{fit_line(turns, logarithms), fit_line(turns, phases)};
}

/// The amplitudes that come of rounding alone, and of the finite number of particles.
std::array<double, 2> noise_levels(const std::vector<Sample>& window, int plane, const Setup& setup) {
    double size = 0;
    for (const Bunch& bunch : window.back().bunches) {
        size += bunch.charge * std::sqrt(bunch.variance[2 * plane]);
    }
    const double rounding = setup.run.precision == Precision::float32 ? 1e-6 : 1e-11;
    return {rounding * (plane == z_plane ? setup.charge() * setup.density.rms : size),
            size / std::sqrt(double(setup.particles()) * setup.bunches())};
}

} // namespace

void report_modes(const std::vector<Sample>& window, int plane, const Setup& setup, Sink& sink) {
    const std::string prefix = fmt::format("modes.{}.", plane_names[plane]);
    const Modes modes(window, plane, setup);
    Curve spectrum{std::vector<double>(modes.count()), std::vector<double>(modes.count())};
    std::iota(spectrum.abscissae.begin(), spectrum.abscissae.end(), 0.0);
    std::vector<double> late(modes.count());
    for (const Sample& sample : window) {
        const bool is_late = 10 * (window.back().turn - sample.turn) <= window.back().turn - window.front().turn;
        const Spectrum amplitudes = modes.at(sample);
        for (std::size_t mode = 0; mode < amplitudes.size(); ++mode) {
            spectrum.values[mode] += std::abs(amplitudes[mode]) / double(window.size());
            late[mode] += is_late ? std::abs(amplitudes[mode]) : 0;
        }
    }
    const auto [rounding, shot_noise] = noise_levels(window, plane, setup);
    const int largest = int(std::max_element(late.begin(), late.end()) - late.begin());
    const bool moves = spectrum.values[largest] > rounding;
    const auto [growth, phase] =
        moves ? fit_mode(window, modes, largest, setup.tune_of(plane)) : std::array<LineFit, 2>();
    sink.result(prefix + "dominant", moves ? largest : 0);
    if (window.size() > 1) {
        sink.result(prefix + "growth_rate", growth.slope / setup.ring.period);
        sink.result(prefix + "tune", setup.tune_of(plane) - phase.slope / (2 * maths::pi));
    }
    if (const auto& offset = setup.settings.beam.offset[plane]; !moves && offset && offset->amplitude != 0) {
        sink.warning(prefix +
                     "growth_rate: in the window the motion is under the rounding of the numbers, so it is given as 0");
    } else if (growth.stray > 0.1) {
        sink.warning(fmt::format(
            "{}growth_rate: ln |A| strays from its line by {:.2g} rms; {}", prefix, growth.stray,
            spectrum.values[largest] < 5 * shot_noise
                ? "the motion is only the noise of the particles, so to measure a rate, give this plane an offset"
                : "the motion is no clean exponential, so look at the series, and move the window"));
    }
    // A phase that moves by over half a turn between samples cannot be told from one that moves the other way.
    if (const double in_sample = std::abs(phase.slope) * double(setup.sample_every) / (2 * maths::pi);
        plane != z_plane && setup.sample_every > 1 && in_sample > 0.2 && spectrum.values[largest] >= 5 * shot_noise) {
        sink.warning(fmt::format("{}tune: samples {} turns apart are too few for its shift, so it may be an alias; "
                                 "lower output.series.every",
                                 prefix, setup.sample_every));
    }
    sink.curve(prefix + "spectrum", std::move(spectrum));
}

} // namespace lockstep::beams
