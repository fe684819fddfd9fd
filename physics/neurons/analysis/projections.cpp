#include "engine/compute/reals.hpp"
#include "physics/neurons/analysis/statistics.hpp"

#include <numeric>

namespace lockstep::neurons {
namespace {

template <class T>
void add_to(std::vector<T>& sums, const std::vector<T>& more) {
    std::transform(more.begin(), more.end(), sums.begin(), sums.begin(), std::plus());
}

void add_each(Moments& moments, const std::vector<std::int64_t>& counts) {
    for (const std::int64_t count : counts) {
        moments.add(double(count));
    }
}

} // namespace

ProjectionView::ProjectionView(int projection, const Setup& setup, const Assembly& assembly, Stepper& stepper)
    : named_(setup.settings.projections[projection]), setup_(setup), stepper_(stepper) {
    for (const Wired& wired : assembly.pathways) {
        if (wired.setup->projection == projection && wired.count > 0) {
            pathways_.push_back(&wired);
        }
    }
}

std::int64_t ProjectionView::count() const {
    return std::accumulate(pathways_.begin(), pathways_.end(), std::int64_t(0),
                           [](std::int64_t sum, const Wired* wired) { return sum + wired->count; });
}

ProjectionView::Sums ProjectionView::sums() const {
    Sums total;
    for (const Wired* wired : pathways_) {
        const auto stretches = maths::parts_to_cover<std::int64_t>(wired->count, SumStretches::stretch);
        const Temporary<SynapseSums> of_stretches(stepper_, stretches);
        stepper_.run(SumStretches{wired->rows, wired->count, of_stretches.get()}, stretches);
        std::int64_t left = wired->count;
        for (const SynapseSums& sums : of_stretches.values()) {
            total.weights.add(sums.mean_weight, double(std::min<std::int64_t>(left, SumStretches::stretch)),
                              sums.squared_deviations);
            total.delay_steps += double(sums.delays);
            left -= SumStretches::stretch;
        }
    }
    return total;
}

std::vector<std::int64_t> ProjectionView::outdegrees() const {
    std::vector<std::int64_t> degrees(setup_.settings.population(named_.value.from).size);
    for (const Wired* wired : pathways_) {
        const HostView<std::int64_t> starts = stepper_.view(wired->rows.pathway.row_starts, degrees.size() + 1);
        for (std::ptrdiff_t source = 0; source < wired->sources; ++source) {
            degrees[source] += starts[source + 1] - starts[source];
        }
    }
    return degrees;
}

std::vector<std::int64_t> ProjectionView::indegrees(int place) const {
    std::vector<std::int64_t> degrees(setup_.settings.population(named_.value.to.populations[place]).size);
    for (const Wired* wired : pathways_) {
        if (wired->setup->place == place) {
            add_to(degrees, wired->indegrees);
        }
    }
    return degrees;
}

Curve ProjectionView::weight_by_target() const {
    const std::vector<std::int64_t> degrees = indegrees(0);
    std::vector<double> weights(degrees.size());
    for (const Wired* wired : pathways_) {
        if (wired->setup->place == 0) {
            add_to(weights, sums_by_target(*wired, SumByTarget::Of::weight, stepper_));
        }
    }
    std::transform(
        weights.begin(), weights.end(), degrees.begin(), weights.begin(),
        [](double sum, std::int64_t count) { return count > 0 ? sum / double(count) : maths::not_a_number; });
    return by_neuron(std::move(weights));
}

std::vector<Values> ProjectionView::synapse_table() const {
    std::vector<std::int32_t> sources;
    std::vector<std::int32_t> targets;
    std::vector<double> weights;
    std::vector<double> delays;
    std::vector<std::int32_t> places;
    for (const Wired* wired : pathways_) {
        Pathway copy = wired->rows.pathway;
        const auto starts = download(stepper_, copy.row_starts, wired->sources + 1);
        const auto words = download(stepper_, copy.words, wired->count);
        auto wide_delays = download(stepper_, copy.delays, copy.delays != nullptr ? wired->count : 0);
        copy.delays = wide_delays.empty() ? nullptr : wide_delays.data();
        for (std::int32_t source = 0; source < wired->sources; ++source) {
            for (std::int64_t index = starts[source]; index < starts[source + 1]; ++index) {
                sources.push_back(source);
                targets.push_back(std::int32_t(copy.target_in(words[index])));
                delays.push_back(copy.delay_of(index, words[index]) * setup_.step);
            }
        }
        const auto own_weights = download_reals(stepper_, setup_.run.precision, copy.weights, 0, wired->count);
        weights.insert(weights.end(), own_weights.begin(), own_weights.end());
        places.resize(sources.size(), wired->setup->place);
    }
    std::vector<Values> columns(named_.value.to.populations.size() > 1 ? 5 : 4);
    columns.back() = std::move(places);
    columns[0] = std::move(sources);
    columns[1] = std::move(targets);
    columns[2] = std::move(weights);
    columns[3] = std::move(delays);
    return columns;
}

void ProjectionView::report(Sink& sink) const {
    const std::string prefix = "projections." + named_.name + ".";
    const Sums total = sums();
    Moments indegree;
    Moments outdegree;
    for (std::size_t place = 0; place < named_.value.to.populations.size(); ++place) {
        add_each(indegree, indegrees(int(place)));
    }
    add_each(outdegree, outdegrees());
    sink.result(prefix + "count", double(count()));
    sink.result(prefix + "weight_mean", total.weights.mean());
    sink.result(prefix + "weight_std", total.weights.std());
    sink.result(prefix + "delay_mean", total.delay_steps / double(count()) * setup_.step);
    sink.result(prefix + "indegree_std", indegree.std());
    sink.result(prefix + "outdegree_std", outdegree.std());
    sink.curve(prefix + "weight_by_target", weight_by_target());
    if (named_.value.stdp && setup_.run.keeps_tables) {
        sink.table(named_.name, synapse_table());
    }
}

} // namespace lockstep::neurons
