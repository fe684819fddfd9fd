#include "engine/compute/interpolation.hpp"
#include "engine/scenario/units.hpp"
#include "physics/beams/setup/setup.hpp"

#include <fmt/core.h>

namespace lockstep::beams {
namespace {

using Kind = CavitySettings::Type;

double angular_frequency(const CavitySettings& cavity, const Ring& ring) {
    return 2 * maths::pi * double(cavity.harmonic) / ring.bucket;
}

/// The phase at which a voltage gives this gain, on the slope that is stable.
double phase_for(double gain, double voltage, const Ring& ring) {
    if (std::abs(gain) >= voltage) {
        throw InputError(fmt::format("the main cavity has {}, and must make up {} in each turn",
                                     readable(voltage, units::voltage), readable(gain, "eV")),
                         "raise its voltage, or lower energy_loss");
    }
    return std::copysign(std::acos(gain / voltage), ring.slip);
}

/// Cancels the slope and the curvature of the main cavity's voltage.
Phasor flat_potential(const CavitySettings& cavity, const CavitySettings& main, double energy_loss, const Ring& ring) {
    const double ratio = double(cavity.harmonic) / double(main.harmonic);
    if (ratio <= 1) {
        throw InputError("its harmonic must be above that of the main cavity");
    }
    const double main_phase = phase_for(ratio * ratio / (ratio * ratio - 1) * energy_loss, main.voltage, ring);
    return {-energy_loss / (ratio * ratio - 1), -main.voltage * std::sin(main_phase) / ratio};
}

Phasor other_set_point(const CavitySettings& cavity, const CavitySettings& main, double energy_loss, const Ring& ring) {
    if (cavity.type == Kind::passive || cavity.type == Kind::flat_potential) {
        return cavity.type == Kind::passive ? Phasor() : flat_potential(cavity, main, energy_loss, ring);
    }
    if (!cavity.phase) {
        throw InputError("this cavity needs a phase, since only the main cavity may have phase: auto",
                         "give one, such as -90 deg, or use type: flat_potential");
    }
    return std::polar(cavity.voltage, *cavity.phase);
}

/// Its set point rests on the main phase that the energy loss alone would give.
void warn_unless_flat(const Settings& settings, const std::vector<Phasor>& set_points, Reading& reading) {
    const auto is_flat = [](const auto& cavity) { return cavity.value.type == Kind::flat_potential; };
    const auto flat = std::ranges::find_if(settings.rf, is_flat);
    if (flat == settings.rf.end()) {
        return;
    }
    double slope = 0;
    double curvature = 0;
    double size = 0;
    for (std::size_t index = 0; index < set_points.size(); ++index) {
        const double ratio = double(settings.rf[index].value.harmonic) / double(flat->value.harmonic);
        slope += ratio * set_points[index].imag();
        curvature += ratio * ratio * set_points[index].real();
        size += ratio * std::abs(set_points[index]);
    }
    if (std::hypot(slope, curvature) > 1e-3 * size) {
        reading.warn("model.rf." + flat->name, "the potential will not be flat, since that needs phase: auto on the "
                                               "main cavity, and no further cavity with a voltage");
    }
}

} // namespace

std::vector<Phasor> set_points_of(const Settings& settings, const Ring& ring, Reading& reading) {
    const auto& rf = settings.rf;
    std::vector<Phasor> set_points(rf.size());
    const auto main =
        std::find_if(rf.begin(), rf.end(), [](const auto& cavity) { return cavity.value.type != Kind::passive; });
    if (main == rf.end() || main->value.type == Kind::flat_potential) {
        reading.error("model.rf", "the first cavity that is not passive is the main one, and must be ideal or driven");
        return set_points;
    }
    double needed = settings.ring.energy_loss;
    for (auto cavity = rf.begin(); cavity != rf.end(); ++cavity) {
        const std::string path = "model.rf." + cavity->name;
        Phasor& set_point = set_points[cavity - rf.begin()];
        if (cavity != main) {
            reading.attempt(path, [&] {
                set_point = other_set_point(cavity->value, main->value, settings.ring.energy_loss, ring);
            });
            needed -= set_point.real();
        }
        if (cavity->value.regulation_time.value_or(ring.period) < ring.period) {
            reading.error(path + ".regulation_time",
                          "must be at least one turn, " + readable(ring.period, units::time));
        }
    }
    reading.attempt("model.rf." + main->name + ".voltage", [&] {
        const double automatic = phase_for(needed, main->value.voltage, ring);
        set_points[main - rf.begin()] = std::polar(main->value.voltage, main->value.phase.value_or(automatic));
        warn_unless_flat(settings, set_points, reading);
    });
    return set_points;
}

double synchrotron_tune_of(const Settings& settings, const Ring& ring, const std::vector<Phasor>& set_points) {
    double slope = 0;
    double size = 0;
    for (std::size_t index = 0; index < set_points.size(); ++index) {
        const double own = -angular_frequency(settings.rf[index].value, ring) * set_points[index].imag();
        slope += own;
        size += std::abs(own);
    }
    const double focusing = -ring.period * ring.slip * slope / (4 * ring.volts); // the square of sin(pi Qs)
    if (focusing >= 1) {
        throw InputError("the voltage is so steep that the synchrotron tune would pass 0.5");
    }
    return focusing <= 0 || std::abs(slope) < 1e-12 * size ? 0 : std::asin(std::sqrt(focusing)) / maths::pi;
}

/// The table is narrowed to where the density counts, so that a short bunch is resolved too.
StartDensity::StartDensity(const Settings& settings, const Ring& ring, const std::vector<Phasor>& set_points,
                           double energy_spread) {
    constexpr int points = 16'385;
    constexpr double negligible = -40;
    const auto exponent_at = [&](double tau) {
        double integral = -settings.ring.energy_loss * tau;
        for (std::size_t index = 0; index < set_points.size(); ++index) {
            const double frequency = angular_frequency(settings.rf[index].value, ring);
            integral += (set_points[index] * (2 * std::sin(frequency * tau / 2) * std::polar(1.0, frequency * tau / 2)))
                            .real() /
                        frequency;
        }
        return integral / (ring.volts * ring.period * ring.slip * energy_spread * energy_spread);
    };
    std::vector<double> exponents(points);
    delays_.resize(points);
    double low = -ring.bucket / 4;
    double high = -low;
    for (int narrowing = 0; narrowing < 3; ++narrowing) {
        for (int index = 0; index < points; ++index) {
            delays_[index] = low + (high - low) * index / (points - 1);
            exponents[index] = exponent_at(delays_[index]);
        }
        const double peak = *std::max_element(exponents.begin(), exponents.end());
        std::for_each(exponents.begin(), exponents.end(), [&](double& exponent) { exponent -= peak; });
        at_edges = narrowing == 0 ? std::exp(std::max(exponents.front(), exponents.back())) : at_edges;
        const auto counts = [&](double exponent) { return exponent > negligible; };
        low = delays_[std::max<std::ptrdiff_t>(
            std::find_if(exponents.begin(), exponents.end(), counts) - exponents.begin() - 1, 0)];
        high = delays_[std::min<std::ptrdiff_t>(
            exponents.rend() - std::find_if(exponents.rbegin(), exponents.rend(), counts), points - 1)];
    }
    if (at_edges == 1) {
        throw InputError(
            "the voltage forms no well within a quarter of a bucket of tau = 0",
            fmt::format(
                "the main phase should be between 0 and {}180 deg, or auto, and the voltage well above the energy loss",
                ring.slip > 0 ? "" : "-"));
    }
    shares_.assign(points, 0);
    double squares = 0;
    for (int index = 1; index < points; ++index) {
        const double share = std::exp(exponents[index - 1]) + std::exp(exponents[index]);
        const double middle = (delays_[index - 1] + delays_[index]) / 2;
        shares_[index] = shares_[index - 1] + share;
        const double gap = middle - mean;
        mean += shares_[index] > 0 ? gap * share / shares_[index] : 0;
        squares += share * gap * (middle - mean);
    }
    rms = std::sqrt(squares / shares_.back());
}

double StartDensity::quantile(double share) const {
    return interpolate(shares_, delays_, share * shares_.back());
}

} // namespace lockstep::beams
