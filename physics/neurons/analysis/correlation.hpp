#pragma once

#include "engine/model/archive.hpp"

#include <cstdint>
#include <vector>

namespace lockstep::neurons {

/// The correlation of spike counts between the first neurons of a population. It keeps sums of products, so its memory
/// does not grow with the run.
class Correlation {
public:
    static constexpr int most_neurons = 200;
    static constexpr double bin_width = 2e-3;

    explicit Correlation(int population_size);

    /// Bins come in rising order.
    void add(std::int64_t bin, int neuron);

    /// The mean Pearson coefficient over the first so many bins, of the pairs that both vary; or NaN.
    [[nodiscard]] double mean_over(std::int64_t bins) const;

    void state(Archive& archive, const std::string& prefix);

private:
    void close_bin();

    std::size_t neurons_;
    std::int64_t open_bin_ = 0;
    std::vector<std::int32_t> open_spikes_; ///< the neuron of each
    std::vector<std::int64_t> sums_;
    std::vector<std::int64_t> products_; ///< by [neuron][neuron]
};

} // namespace lockstep::neurons
