#include "physics/neurons/analysis/activity.hpp"

namespace lockstep::neurons {
namespace {

constexpr double rounding = 1e-7; ///< of a bin

} // namespace

Activity::Activity(const Setup& setup)
    : setup_(setup), list_of_(setup.populations.size(), -1), counts_(setup.populations.size()) {
    for (const PopulationSetup& cells : setup.populations) {
        firsts_.push_back(cells.population.first);
        correlations_.emplace_back(cells.population.size);
    }
    firsts_.push_back(int(setup.neurons()));
    for (const int population : setup.run.keeps_tables ? setup.settings.recorded : std::vector<int>()) {
        list_of_[population] = int(lists_.size());
        lists_.emplace_back();
    }
}

double Activity::bins_by(Step step) const {
    return (step * setup_.step - setup_.settings.analysis_from) / Correlation::bin_width;
}

void Activity::add(std::span<const Spike> spikes) {
    const double steps_per_millisecond = 1e-3 / setup_.step;
    std::size_t population = 0;
    for (const Spike spike : spikes) {
        if (spike.neuron() < firsts_[population] || spike.neuron() >= firsts_[population + 1]) {
            population = std::upper_bound(firsts_.begin(), firsts_.end(), spike.neuron()) - firsts_.begin() - 1;
        }
        const int neuron = spike.neuron() - firsts_[population];
        ++counts_[population];
        if (neuron < Correlation::most_neurons && spike.step() > setup_.analysis_from) {
            correlations_[population].add(
                std::max(std::int64_t(std::ceil(bins_by(spike.step()) - rounding)) - 1, std::int64_t(0)), neuron);
        }
        if (list_of_[population] >= 0) {
            SpikeList& list = lists_[list_of_[population]];
            list.milliseconds.push_back(spike.step() / steps_per_millisecond);
            list.ids.push_back(neuron);
        }
    }
}

void Activity::sample(Step now, std::vector<double>& row) {
    for (std::size_t population = 0; population < counts_.size(); ++population) {
        const double neuron_seconds =
            double(firsts_[population + 1] - firsts_[population]) * (now - sampled_) * setup_.step;
        row.push_back(now > sampled_ ? double(std::exchange(counts_[population], 0)) / neuron_seconds : 0);
    }
    sampled_ = now;
}

void Activity::publish(Sink& sink) {
    for (std::size_t list = 0; list < lists_.size(); ++list) {
        const auto& node_ids = setup_.settings.population(setup_.settings.recorded[list]).node_ids;
        if (auto& ids = lists_[list].ids; !node_ids.empty()) {
            std::transform(ids.begin(), ids.end(), ids.begin(), [&](std::int32_t neuron) { return node_ids[neuron]; });
        }
        if (!lists_[list].ids.empty()) {
            sink.spikes(list, std::exchange(lists_[list], {}));
        }
    }
}

double Activity::correlation(int population, Step now) const {
    return correlations_[population].mean_over(std::int64_t(std::floor(bins_by(now) + rounding)));
}

void Activity::state(Archive& archive) {
    archive.number("activity/sampled", sampled_);
    archive.array("activity/counts", counts_, setup_.populations.size());
    for (std::size_t population = 0; population < correlations_.size(); ++population) {
        correlations_[population].state(archive, "activity/correlations/" + std::to_string(population) + "/");
    }
}

} // namespace lockstep::neurons
