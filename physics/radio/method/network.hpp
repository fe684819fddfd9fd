#pragma once

#include "physics/radio/method/antenna.hpp"
#include "physics/radio/method/ground.hpp"

#include <array>

namespace lockstep::radio {

/// One transmitter of a site.
struct Sector {
    int number = 0; ///< from 1, as listed
    int antenna = 0;
    double eirp = 0; ///< at the peak, in dBm
    Mounting mounting;
};

/// The transmitters that share their paths.
struct Site {
    Origin origin;
    double ground = 0;
    double height = 0;
    double frequency = 0;
    double radius = 0;
    Polarization polarization = Polarization::vertical;
    Propagation model;
    int first_sector = 0;
    int sectors = 0;
};

struct Receiver {
    double height = 0;
    double gain = 0;
    double noise = 0; ///< in mW
    double load = 0;  ///< the share of the interferers' power
};

/// All that a back end needs to find the signal at a place.
struct Network {
    Ground ground;
    const Site* sites = nullptr; ///< those of one frequency stand together
    int site_count = 0;
    const Sector* sectors = nullptr;
    const Antenna* antennas = nullptr;
    const PatternRow* patterns = nullptr;
    Receiver receiver;

    /// How much of a track one parabola follows, in metres.
    double longest_stretch = 0;
};

/// What is received at a place. Where no transmitter reaches, the server is 0 and the rest NaN.
template <class Real>
struct Signal {
    Real power;
    Real sinr;
    Real loss;
    Real antenna_gain;
    std::int32_t server;
};

/// The paths that were computed.
struct Work {
    std::int64_t samples = 0;
    std::array<std::int64_t, Propagation::types> paths{}; ///< by model, as is the next
    std::array<std::int64_t, Propagation::types> out_of_range{};

    LOCKSTEP_HOST_DEVICE void count(Propagation::Type type, int steps, bool is_in_range) {
        samples += steps - 1;
        paths[int(type)] += 1;
        out_of_range[int(type)] += is_in_range ? 0 : 1;
    }

    void add(const Work& more) {
        samples += more.samples;
        for (int type = 0; type < Propagation::types; ++type) {
            paths[type] += more.paths[type];
            out_of_range[type] += more.out_of_range[type];
        }
    }

    [[nodiscard]] std::int64_t all_paths() const {
        std::int64_t sum = 0;
        for (const std::int64_t of_model : paths) {
            sum += of_model;
        }
        return sum;
    }
};

} // namespace lockstep::radio
