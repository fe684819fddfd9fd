#include "physics/neurons/analysis/statistics.hpp"

#include <numeric>

namespace lockstep::neurons {
namespace {

/// The standard deviation of a neuron's intervals over their mean.
double variation_of(const Tally& tally) {
    if (tally.analysed_count < 3) {
        return maths::not_a_number;
    }
    const std::int64_t sum = tally.last - tally.analysed_first;
    const __int128_t spread = __int128_t(tally.analysed_count - 1) * tally.sum_of_squared_intervals - sum * sum;
    return std::sqrt(double(spread)) / double(sum);
}

std::int64_t report_whole_run(const std::string& prefix, std::span<const Tally> tallies, double step, Sink& sink) {
    std::int64_t count = 0;
    Step first = last_possible_step;
    Step last = 0;
    std::uint32_t checksum = 0;
    for (std::uint32_t neuron = 0; neuron < tallies.size(); ++neuron) {
        const Tally& tally = tallies[neuron];
        count += tally.count;
        first = tally.count > 0 ? std::min(first, tally.first) : first;
        last = std::max(last, tally.last);
        checksum += tally.sum_of_steps * (neuron + 1);
    }
    sink.result(prefix + "spike_count", double(count));
    sink.result(prefix + "first_spike", count > 0 ? first * step : 0);
    sink.result(prefix + "last_spike", last * step);
    sink.result(prefix + "spike_checksum", checksum);
    return count;
}

} // namespace

void Moments::add(double mean, double count, double squared_deviations) {
    const double gap = mean - mean_;
    const double share = count / (count_ + count);
    squared_deviations_ += squared_deviations + gap * gap * count_ * share;
    mean_ += gap * share;
    count_ += count;
}

Curve by_neuron(std::vector<double> values) {
    std::vector<double> indices(values.size());
    std::iota(indices.begin(), indices.end(), 0.0);
    return {std::move(indices), std::move(values)};
}

std::int64_t report_population(const std::string& name, std::span<const Tally> tallies, const Setup& setup, Step now,
                               Sink& sink) {
    const std::string prefix = "populations." + name + ".";
    const std::int64_t count = report_whole_run(prefix, tallies, setup.step, sink);
    const double seconds =
        now > setup.analysis_from ? now * setup.step - setup.settings.analysis_from : maths::not_a_number;
    std::vector<double> rates(tallies.size());
    std::vector<double> variations(tallies.size());
    Moments counts;
    Moments variation;
    std::int64_t spikes = 0;
    std::int64_t intervals = 0;
    std::int64_t steps_between = 0;
    for (std::size_t neuron = 0; neuron < tallies.size(); ++neuron) {
        const Tally& tally = tallies[neuron];
        rates[neuron] = tally.analysed_count / seconds;
        variations[neuron] = variation_of(tally);
        counts.add(tally.analysed_count);
        spikes += tally.analysed_count;
        intervals += std::max(tally.analysed_count - 1, 0);
        steps_between += tally.analysed_count > 0 ? tally.last - tally.analysed_first : 0;
        if (!std::isnan(variations[neuron])) {
            variation.add(variations[neuron]);
        }
    }
    sink.result(prefix + "rate", double(spikes) / double(tallies.size()) / seconds);
    sink.result(prefix + "rate_std", counts.std() / seconds);
    sink.result(prefix + "mean_isi", double(steps_between) / double(intervals) * setup.step);
    sink.result(prefix + "cv_isi", variation.mean());
    sink.curve(prefix + "rate_by_neuron", by_neuron(std::move(rates)));
    sink.curve(prefix + "cv_by_neuron", by_neuron(std::move(variations)));
    return count;
}

} // namespace lockstep::neurons
