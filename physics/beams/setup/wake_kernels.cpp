#include "physics/beams/setup/wake_kernels.hpp"

#include "engine/compute/interpolation.hpp"

namespace lockstep::beams {
namespace {

/// (e^z - 1 - z) / z^2
Phasor second_remainder(Phasor z) {
    if (std::abs(z) > 0.5) {
        return (std::exp(z) - 1.0 - z) / (z * z);
    }
    Phasor sum = 1;
    for (int order = 18; order > 2; --order) {
        sum = 1.0 + sum * z / double(order);
    }
    return sum / 2.0;
}

/// Calls `visit(abscissa, weight)` at the two points of Gauss's rule, which is exact for a cubic.
template <class Visit>
void for_gauss_points(double low, double high, const Visit& visit) {
    for (const double side : {-std::numbers::inv_sqrt3, std::numbers::inv_sqrt3}) {
        visit((low + high + side * (high - low)) / 2, (high - low) / 2);
    }
}

/// The ends of so many even intervals, and the rows between them.
std::vector<double> breaks_of(const std::vector<double>& rows, double low, double high, int intervals) {
    std::vector<double> breaks;
    for (int index = 0; index <= intervals; ++index) {
        breaks.push_back(low + (high - low) * index / intervals);
    }
    std::copy_if(rows.begin(), rows.end(), std::back_inserter(breaks),
                 [&](double row) { return row > low && row < high; });
    std::sort(breaks.begin(), breaks.end());
    return breaks;
}

} // namespace

void add_pole(const WakePole& pole, Grid grid, std::vector<double>& kernel) {
    const Phasor z = pole.s * grid.spacing;
    const Phasor remainder = second_remainder(z);
    const Phasor mean = std::abs(z) > 0.5 ? (std::exp(z) - 1.0) / z : 1.0 + z * remainder;
    kernel[grid.nodes - 1] += (pole.c * remainder).real();
    for (int lag = 1; lag < grid.nodes; ++lag) {
        kernel[grid.nodes - 1 + lag] += (pole.c * std::exp(double(lag - 1) * z) * mean * mean).real();
    }
}

void add_wake_table(const WakeTable& table, int part, Grid grid, std::vector<double>& kernel) {
    const std::vector<double>& times = table.abscissae;
    const double reach = grid.nodes * grid.spacing;
    const std::vector<double> breaks = breaks_of(times, -reach, reach, 2 * grid.nodes);
    for (std::size_t index = 1; index < breaks.size(); ++index) {
        for_gauss_points(breaks[index - 1], breaks[index], [&](double time, double weight) {
            const double wake =
                time < times.front() || time > times.back() ? 0 : interpolate(times, table.real[part], time);
            const double lag = time / grid.spacing;
            for (const double node : {std::floor(lag), std::floor(lag) + 1}) {
                if (std::abs(node) < grid.nodes) {
                    kernel[grid.nodes - 1 + int(node)] += wake * (1 - std::abs(lag - node)) * weight / grid.spacing;
                }
            }
        });
    }
}

void add_impedance_table(const WakeTable& table, int part, Grid grid, std::vector<double>& kernel) {
    const std::vector<double>& frequencies = table.abscissae;
    const std::vector<double> breaks = breaks_of(frequencies, 0, 0.5 / grid.spacing, 16 * grid.nodes);
    for (std::size_t index = 1; index < breaks.size() && breaks[index] <= frequencies.back(); ++index) {
        if (breaks[index - 1] < frequencies.front()) {
            continue;
        }
        for_gauss_points(breaks[index - 1], breaks[index], [&](double frequency, double weight) {
            const Phasor impedance(interpolate(frequencies, table.real[part], frequency),
                                   interpolate(frequencies, table.imaginary[part], frequency));
            const double half_angle = maths::pi * frequency * grid.spacing;
            const double triangle = half_angle == 0 ? 1 : maths::square(std::sin(half_angle) / half_angle);
            const Phasor term =
                2 * weight * triangle * impedance * (part == component::longitudinal ? Phasor(1) : Phasor(0, -1));
            const Complex step{std::cos(2 * half_angle), std::sin(2 * half_angle)};
            Complex phase{1, 0};
            kernel[grid.nodes - 1] += term.real();
            for (int lag = 1; lag < grid.nodes; ++lag) {
                phase = phase * step;
                kernel[grid.nodes - 1 + lag] += term.real() * phase.re - term.imag() * phase.im;
                kernel[grid.nodes - 1 - lag] += term.real() * phase.re + term.imag() * phase.im;
            }
        });
    }
}

} // namespace lockstep::beams
