// The reductions that look at how a curve oscillates.
#include "engine/compute/fourier.hpp"
#include "engine/compute/interpolation.hpp"
#include "engine/compute/median.hpp"
#include "engine/run/reductions.hpp"

#include <algorithm>

namespace lockstep::reductions {
namespace {

Curve without_gaps(const Curve& curve) {
    Curve known;
    for (std::size_t index = 0; index < curve.values.size(); ++index) {
        if (std::isfinite(curve.values[index])) {
            known.abscissae.push_back(curve.abscissae[index]);
            known.values.push_back(curve.values[index]);
        }
    }
    return known;
}

double hann_weight(std::size_t index, std::size_t count) {
    return maths::square(std::sin(maths::pi * (double(index) + 0.5) / double(count)));
}

/// How much of the tapered samples a constant and a sinusoid explain, in the least-squares sense. Unlike the height of
/// a Fourier peak, this is not pulled aside by the negative frequency or by the mean of a broken period.
double explained_by_sinusoid(const std::vector<double>& samples, double cycles_per_sample) {
    using Complex = std::complex<double>;
    double total = 0;
    double sum = 0;
    Complex first;
    Complex second;
    Complex projection;
    for (std::size_t index = 0; index < samples.size(); ++index) {
        const double weight = hann_weight(index, samples.size());
        const Complex wave = std::polar(1.0, 2 * maths::pi * cycles_per_sample * double(index));
        total += weight;
        sum += weight * samples[index];
        first += weight * wave;
        second += weight * wave * wave;
        projection += weight * samples[index] * wave;
    }
    projection -= sum * first / total;
    const double power = total - std::norm(first) / total;
    const Complex overlap = second - first * first / total;
    const double determinant = power * power - std::norm(overlap);
    if (determinant < 1e-9 * power * power) { // at the Nyquist frequency there is a cosine but no sine
        return std::norm(projection) / (2 * power);
    }
    return (power * std::norm(projection) - (std::conj(overlap) * projection * projection).real()) / determinant;
}

/// The argument of the greatest value of a function with one peak, by golden section.
template <class Function>
double peak_between(double low, double high, const Function& function) {
    constexpr double ratio = std::numbers::phi - 1;
    for (int narrowing = 0; narrowing < 30; ++narrowing) {
        const double reach = ratio * (high - low);
        if (function(high - reach) > function(low + reach)) {
            high = low + reach;
        } else {
            low = high - reach;
        }
    }
    return (low + high) / 2;
}

/// The place of the highest peak in the spectrum of the tapered samples, in cycles per sample.
double strongest_cycles_per_sample(std::vector<double> samples) {
    double total = 0;
    double sum = 0;
    for (std::size_t index = 0; index < samples.size(); ++index) {
        total += hann_weight(index, samples.size());
        sum += hann_weight(index, samples.size()) * samples[index];
    }
    for (std::size_t index = 0; index < samples.size(); ++index) {
        samples[index] = (samples[index] - sum / total) * hann_weight(index, samples.size());
    }
    const Spectrum spectrum = fourier_transform(samples, 4 * samples.size());
    const auto strongest =
        std::max_element(spectrum.begin() + 1, spectrum.begin() + std::ptrdiff_t(spectrum.size() / 2) + 1,
                         [](const auto& a, const auto& b) { return std::norm(a) < std::norm(b); });
    return double(strongest - spectrum.begin()) / double(spectrum.size());
}

/// Adds the top of the parabola through a sample and its two neighbours.
void add_vertex(Curve& vertices, const Curve& curve, std::size_t index) {
    const auto& x = curve.abscissae;
    const auto& y = curve.values;
    const double slope_before = (y[index] - y[index - 1]) / (x[index] - x[index - 1]);
    const double slope_after = (y[index + 1] - y[index]) / (x[index + 1] - x[index]);
    const double bend = (slope_after - slope_before) / (x[index + 1] - x[index - 1]);
    const double tangent = slope_before + bend * (x[index] - x[index - 1]);
    const double shift = std::isnormal(bend) ? -tangent / (2 * bend) : 0;
    vertices.abscissae.push_back(x[index] + shift);
    vertices.values.push_back(y[index] + tangent * shift / 2);
}

/// The crest or trough of each whole half cycle about `centre`.
Curve extremes_about(const Curve& curve, double centre) {
    Curve extremes;
    std::size_t furthest = 0;
    bool whole = false;
    for (std::size_t index = 1; index < curve.values.size(); ++index) {
        if ((curve.values[index] > centre) != (curve.values[furthest] > centre)) {
            if (whole) {
                add_vertex(extremes, curve, furthest);
            }
            whole = true;
            furthest = index;
        } else if (std::abs(curve.values[index] - centre) > std::abs(curve.values[furthest] - centre)) {
            furthest = index;
        }
    }
    return extremes;
}

/// The height from each extreme to the next, which does not depend on where the centre lies.
Curve swings_between(const Curve& extremes) {
    Curve swings;
    for (std::size_t index = 1; index < extremes.values.size(); ++index) {
        swings.abscissae.push_back((extremes.abscissae[index] + extremes.abscissae[index - 1]) / 2);
        swings.values.push_back(extremes.values[index] - extremes.values[index - 1]);
    }
    return swings;
}

double logarithmic_slope(Curve curve) {
    for (double& value : curve.values) {
        value = value == 0 ? maths::not_a_number : std::log(std::abs(value));
    }
    return slope(curve);
}

} // namespace

double frequency(const Curve& curve) {
    const Curve known = without_gaps(curve);
    const std::size_t count = known.values.size();
    if (count < 4 || range(known) == 0) {
        return maths::not_a_number;
    }
    const double interval = (known.abscissae.back() - known.abscissae.front()) / double(count - 1);
    const double centre = mean(known);
    std::vector<double> samples(count);
    for (std::size_t index = 0; index < count; ++index) {
        samples[index] =
            interpolate(known.abscissae, known.values, known.abscissae[0] + double(index) * interval) - centre;
    }
    const double rough = strongest_cycles_per_sample(samples);
    const double reach = 0.5 / double(count);
    const auto explained = [&](double cycles) { return explained_by_sinusoid(samples, cycles); };
    const double cycles = peak_between(std::max(rough - reach, rough / 2), std::min(rough + reach, 0.5), explained);
    return cycles * double(count) < 1 ? maths::not_a_number : cycles / interval;
}

double growth_rate(const Curve& curve) {
    const Curve known = without_gaps(curve);
    if (known.values.size() < 2) {
        return maths::not_a_number;
    }
    // Noise on a steady rise crosses the median too, but only near the middle of the curve.
    const Curve extremes = extremes_about(known, median(known.values));
    const double length = known.abscissae.back() - known.abscissae.front();
    const bool oscillates =
        extremes.values.size() >= 3 && extremes.abscissae.back() - extremes.abscissae.front() > length / 3;
    if (oscillates) {
        return logarithmic_slope(swings_between(extremes));
    }
    const bool keeps_sign = min(known) >= 0 || max(known) <= 0;
    return keeps_sign ? logarithmic_slope(known) : logarithmic_slope(extremes_about(known, 0));
}

} // namespace lockstep::reductions
