#include "physics/neurons/setup/wiring/wiring.hpp"

#include "engine/compute/collectives.hpp"
#include "engine/compute/reals.hpp"
#include "engine/scenario/units.hpp"
#include "physics/neurons/setup/positions.hpp"

#include <fmt/core.h>

namespace lockstep::neurons {
namespace {

/// A weight or a delay as the scenario and the list give it. A list whose values are all the same is a constant.
struct Given {
    SynapseValue value;
    std::vector<double> listed;

    Given(const std::optional<SynapseValue>& of_key, double fallback, const std::vector<double>& of_list)
        : value(of_key.value_or(SynapseValue{{.location = fallback}, {}})) {
        if (!of_list.empty()) {
            value = {{.location = of_list.front()}, {}};
            listed = std::equal(of_list.begin() + 1, of_list.end(), of_list.begin()) ? listed : of_list;
        }
    }

    [[nodiscard]] bool is_constant() const { return listed.empty() && value.is_constant(); }
};

void refuse_faults(const Extremes& found, const Wired& wired, const Setup& setup) {
    const ProjectionSettings& projection = setup.projection_of(*wired.setup);
    const ProjectionPlaces& places = setup.places[wired.setup->projection];
    const char* hint = "give a random value a min or a max, so that such a draw is repeated";
    if (found.fault == Extremes::bad_weight) {
        const Range range = weight_range(projection);
        refuse_at(places.weight,
                  fmt::format("some synapse's weight is not a number between {} and {}",
                              readable(range.low, projection.to.unit), readable(range.high, projection.to.unit)),
                  hint);
    }
    if (found.fault != Extremes::none) {
        refuse_at(places.delay,
                  fmt::format("some synapse's delay does not round to between 1 and {} steps of {}",
                              longest_possible_delay, readable(setup.step, units::time)),
                  hint);
    }
}

Extremes of_all_ranks(const Extremes& own, const Ranks& ranks) {
    Extremes all;
    for (const Extremes& found : all_gather(ranks, std::vector{own})) {
        all = {std::max(all.fault, found.fault), std::max(all.longest_delay, found.longest_delay),
               std::max(all.inverted_shortest_delay, found.inverted_shortest_delay),
               std::max(all.bits_of_largest_weight, found.bits_of_largest_weight)};
    }
    return all;
}

Extremes draw_values(Wired& wired, const Given& weight, const Given& delay, const Workshop& workshop) {
    Stepper& stepper = workshop.stepper;
    const Setup& setup = workshop.setup;
    const Temporary listed_weights(stepper, own_entries(weight.listed, wired, setup));
    const Temporary listed_delays(stepper, own_entries(delay.listed, wired, setup));
    const Temporary skipped(stepper,
                            combine(setup.run.ranks, own_row_lengths(wired, stepper), Combination::sum_before));
    const auto law_of = [&](const Given& given, const double* listed, const char* name) {
        return SynapseLaw{given.listed.empty() ? nullptr : listed,
                          given.value.formula ? program_on(stepper, *given.value.formula) : bytecode::Program(),
                          given.value.random, key_for(setup.run.seed, wired.setup->name + name)};
    };
    const bool needs_places = weight.value.formula || delay.value.formula;
    const Range range = weight_range(setup.projection_of(*wired.setup));
    const Temporary<Extremes> extremes(stepper, 1);
    stepper.run(DrawWeightsAndDelays{wired.rows, law_of(weight, listed_weights.get(), ".weight"),
                                     law_of(delay, listed_delays.get(), ".delay"), !delay.is_constant(), range.low,
                                     range.high, setup.step,
                                     needs_places ? workshop.places.of(wired.setup->source) : nullptr,
                                     needs_places ? workshop.places.of(wired.setup->target) : nullptr, skipped.get(),
                                     extremes.get()},
                wired.row_jobs());
    const Extremes found = of_all_ranks(extremes.values()[0], setup.run.ranks);
    refuse_faults(found, wired, setup);
    return found;
}

void draw_weights_and_delays(Wired& wired, const Workshop& workshop) {
    const Setup& setup = workshop.setup;
    const ProjectionSettings& projection = setup.projection_of(*wired.setup);
    const SynapseList no_list;
    const SynapseList& list = wired.setup->list ? *wired.setup->list : no_list;
    const Given weight(projection.weight, 0, list.weights);
    const Given delay(projection.delay, setup.step, list.delays);
    Pathway& pathway = wired.rows.pathway;
    pathway.weight = weight.value.random.location;
    wired.largest_weight = std::abs(pathway.weight);
    if (delay.is_constant()) {
        pathway.base_delay = wired.shortest_delay = wired.longest_delay =
            Step(rounded_steps(delay.value.random.location, setup.step));
    }
    const std::int64_t room = std::max<std::int64_t>(wired.own_count, 1); // so that each rank has the same arrays
    if (!weight.is_constant() || projection.stdp) {
        pathway.weights = allocate_reals(workshop.stepper, setup.run.precision, room);
    } else if (delay.is_constant()) {
        return;
    }
    const Extremes found = draw_values(wired, weight, delay, workshop);
    if (pathway.weights != nullptr) {
        wired.largest_weight =
            projection.stdp ? projection.stdp->rule.w_max : std::bit_cast<double>(found.bits_of_largest_weight);
    }
    if (!delay.is_constant()) {
        wired.shortest_delay = Step(~found.inverted_shortest_delay);
        wired.longest_delay = Step(found.longest_delay);
    }
    if (int(std::bit_width(found.longest_delay)) + pathway.target_bits > 32) {
        pathway.delays = workshop.stepper.allocate<std::int32_t>(room);
        draw_values(wired, weight, delay, workshop);
    }
}

std::vector<std::int64_t> fixed_point_sums(const Wired& wired, SumByTarget::Of of, double scale, Stepper& stepper,
                                           const Ranks& ranks) {
    const Temporary<std::int64_t> sums(stepper, wired.targets);
    stepper.run(SumByTarget{wired.rows, wired.own_count, of, scale, sums.get()},
                maths::parts_to_cover<std::int64_t>(wired.own_count, SumByTarget::stretch));
    return combine(ranks, sums.values());
}

} // namespace

void refuse_at(Diagnostic place, const std::string& message, const std::string& hint) {
    place.message = message;
    place.hint = hint;
    throw InputError(formatted(place));
}

bytecode::Program program_on(AnyBackend& backend, const Formula& formula) {
    return {array_of<bytecode::Instruction>(backend, formula.program()), int(formula.program().size())};
}

const Point* PlacesOnBackend::of(int population) {
    const Point*& places = copied_[population];
    if (places == nullptr) {
        places = array_of<Point>(backend_, Places(setup_.settings.populations[population], setup_.run.seed).all());
    }
    return places;
}

std::vector<std::int64_t> own_row_lengths(const Wired& wired, const AnyBackend& backend) {
    const HostView<std::int64_t> starts = backend.view(wired.rows.pathway.row_starts, wired.sources + 1);
    std::vector<std::int64_t> lengths(wired.sources);
    std::transform(starts.get() + 1, starts.get() + 1 + wired.sources, starts.get(), lengths.begin(), std::minus());
    return lengths;
}

Wired wire(const PathwaySetup& pathway, const Workshop& workshop) {
    Wired wired;
    wired.setup = &pathway;
    wired.sources = workshop.setup.populations[pathway.source].population.size;
    wired.targets = workshop.setup.populations[pathway.target].population.size;
    wired.rows.precision = workshop.setup.run.precision;
    wired.rows.pathway.target = pathway.target;
    wired.rows.pathway.target_bits = bits_for(wired.targets);
    connect(wired, workshop);
    wired.count = sum_of(workshop.setup.run.ranks, wired.own_count);
    wired.rows.lanes = workshop.stepper.lanes_for(double(wired.own_count) / wired.sources);
    if (wired.count > 0) {
        draw_weights_and_delays(wired, workshop);
    }
    const Rule& rule = workshop.setup.projection_of(pathway).rule;
    wired.indegrees =
        rule.type == Rule::Type::fixed_indegree
            ? std::vector(wired.targets, rule.count)
            : fixed_point_sums(wired, SumByTarget::Of::count, 1, workshop.stepper, workshop.setup.run.ranks);
    return wired;
}

std::vector<double> sums_by_target(const Wired& wired, SumByTarget::Of of, Stepper& stepper, const Ranks& ranks) {
    std::vector<double> sums(wired.indegrees.begin(), wired.indegrees.end());
    if (const Pathway& pathway = wired.rows.pathway; pathway.weights == nullptr || wired.largest_weight == 0) {
        const double weight = of == SumByTarget::Of::weight ? pathway.weight : wired.largest_weight;
        std::for_each(sums.begin(), sums.end(), [&](double& sum) { sum *= pathway.weights == nullptr ? weight : 0; });
        return sums;
    }
    const double scale = std::ldexp(
        1.0, 60 - std::ilogb(*std::max_element(sums.begin(), sums.end()) * std::max(wired.largest_weight, 1e-30)));
    const std::vector<std::int64_t> fixed = fixed_point_sums(wired, of, scale, stepper, ranks);
    std::transform(fixed.begin(), fixed.end(), sums.begin(), [&](std::int64_t sum) { return double(sum) / scale; });
    return sums;
}

} // namespace lockstep::neurons
