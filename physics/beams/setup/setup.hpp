#pragma once

#include "engine/model/problem.hpp"
#include "physics/beams/settings.hpp"

#include <complex>

/// A ring, its cavities, its wakes and its beam, worked out on the host.
namespace lockstep::beams {

using Phasor = std::complex<double>;

struct Ring {
    double speed = 0;
    double period = 0; ///< T0
    double bucket = 0; ///< Tb
    double slip = 0;   ///< eta
    double volts = 0;  ///< E', the change of energy for delta = 1

    Ring() = default;
    explicit Ring(const RingSettings& given);

    /// The nearest whole number of turns.
    [[nodiscard]] std::int64_t turns_in(const Span& span) const;
};

struct Fill {
    std::vector<std::int32_t> buckets; ///< rising
    std::vector<double> shares;        ///< of the current

    /// From a bunch to the next, round the ring.
    [[nodiscard]] int gap_after(std::size_t bunch, int harmonic_number) const {
        return bunch + 1 < buckets.size() ? buckets[bunch + 1] - buckets[bunch]
                                          : buckets[0] + harmonic_number - buckets[bunch];
    }
};

/// Throws an InputError.
Fill fill_of(const Settings& settings);

/// The line density of a bunch with no current.
class StartDensity {
public:
    StartDensity() = default;

    /// `set_points` has each cavity's voltage and phase. Throws an InputError if they form no well.
    StartDensity(const Settings& settings, const Ring& ring, const std::vector<Phasor>& set_points,
                 double energy_spread);

    /// The delay that this share of the bunch is earlier than.
    [[nodiscard]] double quantile(double share) const;

    double mean = 0;
    double rms = 0;
    double at_edges = 0; ///< the greater density a quarter of a bucket from the middle, over the peak

private:
    std::vector<double> delays_;
    std::vector<double> shares_;
};

/// Of each cavity, with 0 for a passive one.
std::vector<Phasor> set_points_of(const Settings& settings, const Ring& ring, Reading& reading);
double synchrotron_tune_of(const Settings& settings, const Ring& ring, const std::vector<Phasor>& set_points);

/// A term Re C exp(s t) of a wake.
struct WakePole {
    Phasor s;
    Phasor c;
    int component = 0;
    bool is_rigid = false; ///< between bunches it takes each for a point at tau = 0
    int cavity = -1;
    double to_kick = 0;
};

/// All wakes together, as kicks for each coulomb.
struct Wakes {
    std::array<std::vector<double>, component::count> kernels;     ///< by lag, from 1 - nodes; empty for none
    std::array<std::vector<double>, component::count> table_kicks; ///< by buckets apart
    std::vector<WakePole> poles;                                   ///< that reach the next bucket
    int memory = 0;
    std::vector<Fact> facts;
};

struct Setup {
    const Settings& settings;
    RunSettings run{};
    Ring ring{};
    Fill fill{};
    std::int64_t end = 0;
    std::int64_t sample_every = 1;
    Pair emittance{}; ///< at the start, as is the next
    double energy_spread = 0;
    std::vector<Phasor> set_points{};
    StartDensity density{};
    double natural_length = 0;
    double synchrotron_tune = 0;
    int nodes = 1;
    double spacing = 0;
    Wakes wakes{};

    [[nodiscard]] int bunches() const { return int(fill.buckets.size()); }
    [[nodiscard]] std::int64_t particles() const { return settings.beam.particles_per_bunch; }
    [[nodiscard]] int harmonic_number() const { return int(settings.ring.harmonic_number); }

    /// Weights are needed with no current too, so such a beam has a charge that makes no wake.
    [[nodiscard]] double charge() const {
        return settings.beam.current > 0 ? settings.beam.current * ring.period : 1e-100;
    }

    /// From the delta of a centroid to the imaginary part of its mode amplitude in z.
    [[nodiscard]] double seconds_per_delta() const { return std::copysign(density.rms / energy_spread, ring.slip); }
    [[nodiscard]] double tune_of(int plane) const { return plane == z_plane ? 0 : settings.ring.tune[plane]; }
};

Wakes wakes_of(const Setup& setup, Reading& reading);

/// The particles of one bunch at the start, by [axis][particle].
std::vector<double> initial_bunch(const Setup& setup, int bunch);

void prepare_setup(Setup& setup, Reading& reading);

} // namespace lockstep::beams
