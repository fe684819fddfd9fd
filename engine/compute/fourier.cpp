#include "engine/compute/fourier.hpp"

#include <algorithm>
#include <kissfft.hh>

namespace lockstep {
namespace {

bool has_only_small_factors(std::size_t length) {
    for (const std::size_t factor : {2, 3, 5}) {
        while (length % factor == 0) {
            length /= factor;
        }
    }
    return length == 1;
}

Spectrum transformed(const Spectrum& values, bool inverse) {
    Spectrum result(values.size());
    kissfft<double>(values.size(), inverse).transform(values.data(), result.data());
    return result;
}

} // namespace

Spectrum fourier_transform(const std::vector<double>& samples, std::size_t least_length) {
    std::size_t length = std::max({samples.size(), least_length, std::size_t(2)});
    while (!has_only_small_factors(length)) {
        ++length;
    }
    Spectrum padded(length);
    std::copy(samples.begin(), samples.end(), padded.begin());
    return transformed(padded, false);
}

std::vector<double> inverse_fourier_transform(const Spectrum& spectrum) {
    std::vector<double> samples;
    samples.reserve(spectrum.size());
    for (const auto& value : transformed(spectrum, true)) {
        samples.push_back(value.real() / double(spectrum.size()));
    }
    return samples;
}

FourierSynthesis::FourierSynthesis(std::size_t length)
    : transform_([plan = kissfft<double>(std::max<std::size_t>(length, 2), true)](const Spectrum& values) {
          Spectrum result = values;
          if (values.size() > 1) {
              plan.transform(values.data(), result.data());
          }
          return result;
      }) {}

} // namespace lockstep
