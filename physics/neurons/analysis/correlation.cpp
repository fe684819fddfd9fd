#include "physics/neurons/analysis/correlation.hpp"

#include <cmath>
#include <utility>

namespace lockstep::neurons {

Correlation::Correlation(int population_size)
    : neurons_(std::min(population_size, most_neurons)), sums_(neurons_), products_(neurons_ * neurons_) {}

void Correlation::add(std::int64_t bin, int neuron) {
    if (bin != open_bin_) {
        close_bin();
        open_bin_ = bin;
    }
    open_spikes_.push_back(neuron);
}

void Correlation::close_bin() {
    std::vector<std::pair<std::int32_t, std::int64_t>> counts;
    std::sort(open_spikes_.begin(), open_spikes_.end());
    for (const std::int32_t neuron : std::exchange(open_spikes_, {})) {
        if (counts.empty() || counts.back().first != neuron) {
            counts.emplace_back(neuron, 0);
        }
        ++counts.back().second;
    }
    for (const auto& [neuron, count] : counts) {
        sums_[neuron] += count;
        for (const auto& [other, other_count] : counts) {
            products_[neuron * neurons_ + other] += count * other_count;
        }
    }
}

double Correlation::mean_over(std::int64_t bins) const {
    Correlation whole = *this;
    if (open_bin_ < bins) {
        whole.close_bin();
    }
    const auto covariance = [&](std::size_t a, std::size_t b) { // times the square of the bins, and exact
        return double(__int128_t(bins) * whole.products_[a * neurons_ + b] -
                      __int128_t(whole.sums_[a]) * whole.sums_[b]);
    };
    double sum = 0;
    double pairs = 0;
    for (std::size_t a = 0; a < neurons_; ++a) {
        for (std::size_t b = 0; b < a; ++b) {
            if (const double variances = covariance(a, a) * covariance(b, b); variances > 0) {
                sum += covariance(a, b) / std::sqrt(variances);
                ++pairs;
            }
        }
    }
    return sum / pairs;
}

void Correlation::state(Archive& archive, const std::string& prefix) {
    archive.number(prefix + "open_bin", open_bin_);
    archive.array(prefix + "open_spikes", open_spikes_);
    archive.array(prefix + "sums", sums_, neurons_);
    archive.array(prefix + "products", products_, neurons_ * neurons_);
}

} // namespace lockstep::neurons
