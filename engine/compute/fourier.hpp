#pragma once

#include <complex>
#include <cstddef>
#include <functional>
#include <vector>

namespace lockstep {

using Spectrum = std::vector<std::complex<double>>;

/// The discrete Fourier transform of `samples`, padded with zeros to a length that is quick to transform and no less
/// than `least_length`.
Spectrum fourier_transform(const std::vector<double>& samples, std::size_t least_length = 0);

/// The real part of the inverse transform.
std::vector<double> inverse_fourier_transform(const Spectrum& spectrum);

/// The sums of values[k] exp(2 pi i m k / length), for a length that need not be quick to transform. It keeps its
/// plan from call to call, and serves one thread at a time.
class FourierSynthesis {
public:
    FourierSynthesis();

    Spectrum operator()(const Spectrum& values) const { return transform_(values); }

private:
    std::function<Spectrum(const Spectrum&)> transform_;
};

} // namespace lockstep
