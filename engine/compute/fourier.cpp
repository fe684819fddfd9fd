#include "engine/compute/fourier.hpp"

#include <algorithm>
#include <unsupported/Eigen/FFT>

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

/// It keeps its plan for each length, and scratch space, so it serves one thread at a time.
class Transformer {
public:
    Transformer() { fft_.SetFlag(Eigen::FFT<double>::Unscaled); }

    Spectrum operator()(const Spectrum& values, bool inverse) {
        Spectrum result = values;
        if (values.size() > 1 && inverse) {
            fft_.inv(result.data(), values.data(), std::ssize(values));
        } else if (values.size() > 1) {
            fft_.fwd(result.data(), values.data(), std::ssize(values));
        }
        return result;
    }

private:
    Eigen::FFT<double> fft_;
};

} // namespace

Spectrum fourier_transform(const std::vector<double>& samples, std::size_t least_length) {
    std::size_t length = std::max({samples.size(), least_length, std::size_t(2)});
    while (!has_only_small_factors(length)) {
        ++length;
    }
    Spectrum padded(length);
    std::copy(samples.begin(), samples.end(), padded.begin());
    return Transformer()(padded, false);
}

std::vector<double> inverse_fourier_transform(const Spectrum& spectrum) {
    std::vector<double> samples;
    samples.reserve(spectrum.size());
    for (const auto& value : Transformer()(spectrum, true)) {
        samples.push_back(value.real() / double(spectrum.size()));
    }
    return samples;
}

FourierSynthesis::FourierSynthesis()
    : transform_([transformer = Transformer()](const Spectrum& values) mutable { return transformer(values, true); }) {}

} // namespace lockstep
