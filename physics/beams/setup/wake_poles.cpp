#include "engine/compute/physical_constants.hpp"
#include "physics/beams/setup/wake_kernels.hpp"

namespace lockstep::beams {

WakePole resonator_pole(double frequency, double shunt_impedance, double quality_factor, int part) {
    const double resonance = 2 * maths::pi * frequency;
    const double damping = resonance / (2 * quality_factor);
    const double ringing = std::sqrt((resonance - damping) * (resonance + damping));
    const Phasor shape =
        part == component::longitudinal ? Phasor(1, damping / ringing) : Phasor(0, -resonance / ringing);
    return {{-damping, ringing}, 2 * damping * shunt_impedance * shape, part};
}

/// A thick round wall (Bane and Sands 1995): one ringing pole, and its integral over decays as a sum.
std::vector<WakePole> wall_poles(const WakeSettings& wall, int part) {
    constexpr double log_step = 0.3;
    const double radius_squared = wall.radius * wall.radius;
    const double time = std::cbrt(2 * radius_squared / (si::vacuum_impedance * wall.conductivity)) / si::speed_of_light;
    const double size =
        wall.yokoya[part] * 4 * si::vacuum_impedance * si::speed_of_light * wall.length / (maths::pi * radius_squared);
    std::vector<WakePole> poles{{Phasor(-1, std::numbers::sqrt3) / time, size / 3, part, true}};
    for (int step = -70; step <= 14; ++step) {
        const double u = std::exp(log_step * step);
        poles.push_back({-u * u / time,
                         -log_step * size * std::numbers::sqrt2 * std::pow(u, 3) / (maths::pi * (std::pow(u, 6) + 8)),
                         part, true});
    }
    for (WakePole& pole : poles) {
        pole.c *= part == component::longitudinal ? 1 : 2 * si::speed_of_light / (radius_squared * pole.s);
    }
    return poles;
}

} // namespace lockstep::beams
