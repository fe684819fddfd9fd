#include "engine/compute/reals.hpp"
#include "physics/neurons/analysis/statistics.hpp"
#include "physics/neurons/solver/sharing.hpp"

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

struct PathwaySums {
    double mean_weight = 0;
    double squared_deviations = 0; ///< which lose no digits if the centre was near the mean
    double delay_steps = 0;
    double largest_weight = 0;
};

/// In fixed point, so that they do not depend on which rank has which synapse.
PathwaySums sums_about(double centre, double largest_weight, const Wired& wired, Stepper& stepper, const Ranks& ranks) {
    const double scale = std::ldexp(1.0, -std::ilogb(std::max(largest_weight, 1e-30)) - 3);
    const Temporary<SynapseSums> own(stepper, 1);
    stepper.run(SumStretches{wired.rows, wired.own_count, centre, scale, own.get()},
                maths::parts_to_cover<std::int64_t>(wired.own_count, SumStretches::stretch));
    SynapseSums all;
    for (const SynapseSums& sums : all_gather(ranks, own.values())) {
        sums.add_to(all);
    }
    const double sum = all.deviations.value() / scale;
    const double offset = sum / double(wired.count);
    return {centre + offset, std::max(0.0, all.squares.value() / (scale * scale) - offset * sum), double(all.delays),
            std::bit_cast<double>(all.bits_of_largest_weight)};
}

struct OwnSynapses {
    std::vector<std::int32_t> sources;
    std::vector<std::int32_t> targets;
    std::vector<double> delays;
};

OwnSynapses own_synapses(const Wired& wired, const Stepper& stepper, double step) {
    Pathway copy = wired.rows.pathway;
    const auto starts = download(stepper, copy.row_starts, wired.sources + 1);
    const auto words = download(stepper, copy.words, wired.own_count);
    auto wide_delays = download(stepper, copy.delays, copy.delays != nullptr ? wired.own_count : 0);
    copy.delays = wide_delays.empty() ? nullptr : wide_delays.data();
    OwnSynapses own;
    for (std::int32_t source = 0; source < wired.sources; ++source) {
        for (std::int64_t index = starts[source]; index < starts[source + 1]; ++index) {
            own.sources.push_back(source);
            own.targets.push_back(std::int32_t(copy.target_in(words[index])));
            own.delays.push_back(copy.delay_of(index, words[index]) * step);
        }
    }
    return own;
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

ProjectionView::Sums ProjectionView::sums(bool with_spread) const {
    Sums total;
    for (const Wired* wired : pathways_) {
        const Pathway& pathway = wired->rows.pathway;
        const bool has_weights = pathway.weights != nullptr;
        PathwaySums found =
            sums_about(has_weights ? 0 : pathway.weight, wired->largest_weight, *wired, stepper_, setup_.run.ranks);
        const bool are_far_below_limit = found.largest_weight < 1e-6 * wired->largest_weight;
        if (has_weights && (with_spread || are_far_below_limit)) {
            const double centre = std::clamp(found.mean_weight, -found.largest_weight, found.largest_weight);
            found = sums_about(centre, found.largest_weight, *wired, stepper_, setup_.run.ranks);
        }
        total.weights.add(found.mean_weight, double(wired->count), found.squared_deviations);
        total.delay_steps += found.delay_steps;
    }
    return total;
}

std::vector<std::int64_t> ProjectionView::outdegrees() const {
    std::vector<std::int64_t> degrees(setup_.settings.population(named_.value.from).size);
    for (const Wired* wired : pathways_) {
        add_to(degrees, own_row_lengths(*wired, stepper_));
    }
    return combine(setup_.run.ranks, std::move(degrees));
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
            add_to(weights, sums_by_target(*wired, SumByTarget::Of::weight, stepper_, setup_.run.ranks));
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
        const Division division = by_synapses(*wired, stepper_, setup_.run.ranks);
        const auto append = [&]<class T>(std::vector<T>& column, std::vector<T> own) {
            std::vector<T> whole = division.gather(std::move(own));
            if (column.empty()) {
                column = std::move(whole);
            } else {
                column.insert(column.end(), whole.begin(), whole.end());
            }
        };
        OwnSynapses own = own_synapses(*wired, stepper_, setup_.step);
        append(sources, std::move(own.sources));
        append(targets, std::move(own.targets));
        append(delays, std::move(own.delays));
        append(weights,
               download_reals(stepper_, setup_.run.precision, wired->rows.pathway.weights, 0, wired->own_count));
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
    const Sums total = sums(true);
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
