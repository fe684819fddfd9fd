#include "physics/beams/analysis/history.hpp"

namespace lockstep::beams {
namespace {

double emittance_of(const Bunch& bunch, int plane) {
    return std::sqrt(std::max(0.0, bunch.variance[2 * plane] * bunch.variance[2 * plane + 1] -
                                       maths::square(bunch.covariance[plane])));
}

/// The six means and then the six rms values, as x, x', y, y', tau and delta.
std::array<double, 2 * axis::count> in_real_space(const Bunch& bunch, const RingSettings& ring) {
    std::array<double, 2 * axis::count> values{};
    double* mean = values.data();
    double* rms = values.data() + axis::count;
    for (int index = 0; index < axis::count; ++index) {
        mean[index] = bunch.mean[index];
        rms[index] = std::sqrt(bunch.variance[index]);
    }
    for (int plane = 0; plane < 2; ++plane) {
        const int position = 2 * plane;
        const double root = std::sqrt(ring.beta[plane]);
        const double alpha = ring.alpha[plane];
        const double slope_variance = bunch.variance[position + 1] - 2 * alpha * bunch.covariance[plane] +
                                      alpha * alpha * bunch.variance[position];
        mean[position + 1] = (mean[position + 1] - alpha * mean[position]) / root;
        rms[position + 1] = std::sqrt(std::max(0.0, slope_variance)) / root;
        mean[position] *= root;
        rms[position] *= root;
    }
    return values;
}

} // namespace

Sample History::operator[](std::int64_t index) const {
    const std::size_t bunches = setup_.bunches();
    const std::size_t cavities = setup_.settings.rf.size();
    const std::size_t profile = 1 + 2 * setup_.nodes;
    return {index * setup_.sample_every,
            {&bunches_[index * bunches], bunches},
            {&voltages_[index * cavities], cavities},
            {&profiles_[index * profile], profile}};
}

void History::add(std::span<const Bunch> bunches, std::span<const Complex> voltages, std::span<const double> profiles) {
    bunches_.insert(bunches_.end(), bunches.begin(), bunches.end());
    voltages_.insert(voltages_.end(), voltages.begin(), voltages.end());
    profiles_.insert(profiles_.end(), profiles.begin(), profiles.end());
}

void History::state(Archive& archive) {
    archive.structs<double>("history/bunches", bunches_);
    archive.structs<double>("history/voltages", voltages_);
    archive.array("history/profiles", profiles_, size() * (1 + 2 * setup_.nodes));
}

std::vector<double> series_of(const Sample& sample, const Setup& setup) {
    std::vector<double> values(series::count);
    double charge = 0;
    for (const Bunch& bunch : sample.bunches) {
        charge += bunch.charge;
        values[series::bunch_length] += bunch.charge * std::sqrt(bunch.variance[axis::tau]);
        values[series::mean_tau] += bunch.charge * bunch.mean[axis::tau];
        values[series::energy_spread] += bunch.charge * std::sqrt(bunch.variance[axis::delta]);
        for (int plane = 0; plane < 2; ++plane) {
            values[series::emittance_x + plane] += bunch.charge * emittance_of(bunch, plane);
            values[series::amplitude_x + plane] +=
                bunch.charge * (maths::square(bunch.mean[2 * plane]) + maths::square(bunch.mean[2 * plane + 1]));
        }
    }
    std::for_each(values.begin(), values.end(), [&](double& sum) { sum /= charge; });
    for (int plane = 0; plane < 2; ++plane) {
        values[series::amplitude_x + plane] =
            std::sqrt(setup.settings.ring.beta[plane] * values[series::amplitude_x + plane]);
    }
    const double survival = charge / setup.charge();
    values[series::survival] = std::abs(survival - 1) < 1e-13 ? 1 : survival; // a whole beam is not 1 less a rounding
    for (const Complex voltage : sample.voltages) {
        values.insert(values.end(), {std::hypot(voltage.re, voltage.im), std::atan2(voltage.im, voltage.re)});
    }
    return values;
}

std::vector<Values> bunch_table(const History& history, const Sample& last, const Setup& setup) {
    std::vector<double> turns;
    std::vector<std::int32_t> buckets;
    std::array<std::vector<double>, 2 * axis::count + 1> columns;
    for (std::int64_t index = 0; index < history.size() + (last.turn % setup.sample_every == 0 ? 0 : 1); ++index) {
        const Sample sample = index < history.size() ? history[index] : last;
        turns.insert(turns.end(), sample.bunches.size(), double(sample.turn));
        buckets.insert(buckets.end(), setup.fill.buckets.begin(), setup.fill.buckets.end());
        for (const Bunch& bunch : sample.bunches) {
            const auto values = in_real_space(bunch, setup.settings.ring);
            for (std::size_t column = 0; column < values.size(); ++column) {
                columns[column].push_back(values[column]);
            }
            columns.back().push_back(setup.settings.beam.current > 0 ? bunch.charge : 0);
        }
    }
    std::vector<Values> table;
    table.emplace_back(std::move(turns));
    table.emplace_back(std::move(buckets));
    std::move(columns.begin(), columns.end(), std::back_inserter(table));
    return table;
}

} // namespace lockstep::beams
