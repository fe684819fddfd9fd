#pragma once

#include <complex>
#include <cstddef>
#include <vector>

namespace lockstep {

using Spectrum = std::vector<std::complex<double>>;

/// The discrete Fourier transform of `samples`, padded with zeros to a length that is quick to transform and no less
/// than `least_length`.
Spectrum fourier_transform(const std::vector<double>& samples, std::size_t least_length = 0);

/// The real part of the inverse transform.
std::vector<double> inverse_fourier_transform(const Spectrum& spectrum);

} // namespace lockstep
