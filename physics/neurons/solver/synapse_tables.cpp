#include "physics/neurons/solver/synapse_tables.hpp"

#include "engine/compute/reals.hpp"

#include <fmt/core.h>
#include <numeric>

namespace lockstep::neurons {
namespace {

/// Adds the most that can arrive at each target through a pathway in one step. Returns the mean size of what a first
/// spike sends.
double add_greatest_arrivals(const Wired& wired, const Setup& setup, Stepper& stepper, std::vector<double>& totals) {
    const ProjectionSettings& given = setup.projection_of(*wired.setup);
    const std::vector<double> sizes = sums_by_target(wired, SumByTarget::Of::size_of_weight, stepper, setup.run.ranks);
    const auto most_at_once = double(setup.populations[wired.setup->source].most_in_a_step);
    totals.resize(sizes.size());
    for (std::size_t target = 0; target < sizes.size(); ++target) {
        totals[target] +=
            most_at_once * (given.stdp ? double(wired.indegrees[target]) * given.stdp->rule.w_max : sizes[target]);
    }
    const double mean = std::accumulate(sizes.begin(), sizes.end(), 0.0) / double(wired.count);
    const double likely = mean == 0 && given.stdp ? std::abs(given.stdp->rule.a_plus) : mean;
    return likely * (given.short_term ? given.short_term->u : 1);
}

double quantum_for(double greatest_total, Precision precision) {
    constexpr int least_exponent = -100; // so that its inverse is a single-precision number too
    const double least = std::max(std::ldexp(greatest_total, precision == Precision::float32 ? -30 : -62),
                                  std::ldexp(1.0, least_exponent));
    const double below = std::ldexp(1.0, std::ilogb(least));
    return below == least ? below : 2 * below;
}

History make_history(int neurons, std::int64_t depth, std::int64_t burst, Precision precision, Stepper& stepper) {
    const std::uint64_t rounded = std::bit_ceil(std::uint64_t(depth));
    return {allocate_reals(stepper, precision, neurons * rounded * numbers_per_event),
            stepper.allocate<std::int32_t>(neurons), int(rounded), int(burst)};
}

/// The depths do not depend on the epoch that a run has. A target's holds the spikes that are on their way, and enough
/// more that the weights seldom have to be caught up.
Dynamics make_dynamics(const Wired& wired, const Setup& setup, Stepper& stepper) {
    constexpr int spare = 28;
    const ProjectionSettings& given = setup.projection_of(*wired.setup);
    Dynamics dynamics{given.stdp.has_value(), given.short_term.has_value(), wired.longest_delay, {}, {}, {}, {}};
    const std::int64_t source_burst = setup.populations[wired.setup->source].most_spikes_in(longest_epoch);
    dynamics.pre = make_history(wired.sources, source_burst + 1, source_burst, setup.run.precision, stepper);
    if (const auto& stdp = given.stdp) {
        const PopulationSetup& target = setup.populations[wired.setup->target];
        const std::int64_t burst = target.most_spikes_in(longest_epoch);
        dynamics.post = make_history(wired.targets, burst + target.most_spikes_in(wired.longest_delay) + spare, burst,
                                     setup.run.precision, stepper);
        dynamics.stdp = stdp->rule;
        dynamics.stdp.pre_decay = setup.step / stdp->tau_plus;
        dynamics.stdp.post_decay = setup.step / stdp->tau_minus;
        dynamics.stdp.triplet_decay = setup.step / stdp->tau_triplet.value_or(stdp->tau_minus);
    }
    if (const auto& rule = given.short_term) {
        dynamics.short_term = {rule->u, setup.step / rule->tau_rec, rule->tau_fac > 0 ? setup.step / rule->tau_fac : 0};
    }
    return dynamics;
}

/// A warp takes a piece of up to 128 synapses in one go. Most rows are within three deviations of the mean length.
void add_pieces(const Wired& wired, int pathway, std::vector<Piece>& pieces) {
    constexpr double most_pieces = 128;
    const double mean_length = double(wired.own_count) / wired.sources;
    const auto count = std::int16_t(std::min(std::ceil((mean_length + 3 * std::sqrt(mean_length)) / 128), most_pieces));
    for (std::int16_t number = 0; number < count; ++number) {
        pieces.push_back({pathway, number, count});
    }
}

void add_population(int place, Assembly& assembly, SynapseTables& tables) {
    Population& population = assembly.populations[place];
    population.pathways.first = int(tables.pathways.size());
    population.pieces.first = int(tables.pieces.size());
    population.memories.first = int(tables.memories.size());
    for (const Wired& wired : assembly.pathways) {
        const Pathway& pathway = wired.rows.pathway;
        const bool is_plastic = pathway.dynamics >= 0 && assembly.dynamics[pathway.dynamics].has_stdp;
        if (wired.setup->target == place && is_plastic) {
            tables.memories.push_back({pathway.dynamics, true});
        }
        if (wired.setup->source != place || (pathway.ring == nullptr && !is_plastic)) {
            continue;
        }
        if (pathway.dynamics >= 0) {
            tables.memories.push_back({pathway.dynamics, false});
        }
        add_pieces(wired, int(tables.pathways.size()), tables.pieces);
        tables.pathways.push_back(pathway);
        tables.shortest_delay = std::min(tables.shortest_delay, wired.shortest_delay);
    }
    population.pathways.count = int(tables.pathways.size()) - population.pathways.first;
    population.pieces.count = int(tables.pieces.size()) - population.pieces.first;
    population.memories.count = int(tables.memories.size()) - population.memories.first;
}

} // namespace

double make_ring(int population, int place, Receptor& receptor, const Setup& setup, Stepper& stepper,
                 Assembly& assembly) {
    constexpr double fewest_quanta = 256;
    const Population& cells = setup.populations[population].population;
    std::vector<std::pair<Wired*, double>> incoming; // with the mean size of a weight
    std::vector<double> totals;
    Step longest_delay = 0;
    for (Wired& wired : assembly.pathways) {
        if (wired.setup->target == population && wired.setup->receptor == place && wired.count > 0) {
            incoming.emplace_back(&wired, add_greatest_arrivals(wired, setup, stepper, totals));
            longest_delay = std::max(longest_delay, wired.longest_delay);
        }
    }
    if (incoming.empty()) {
        return 0;
    }
    const double quantum = quantum_for(*std::max_element(totals.begin(), totals.end()), setup.run.precision);
    const std::size_t slots = std::bit_ceil(unsigned(longest_delay));
    receptor.slot_mask = std::uint32_t(slots - 1);
    receptor.ring = allocate_reals(stepper, setup.run.precision, slots * cells.stride);
    for (const auto& [wired, mean_size] : incoming) {
        Pathway& pathway = wired->rows.pathway;
        pathway.ring = receptor.ring;
        pathway.slot_mask = receptor.slot_mask;
        pathway.stride = cells.stride;
        pathway.quanta_per_weight = 1 / quantum;
        if (mean_size > 0 && mean_size < fewest_quanta * quantum) {
            assembly.warnings.push_back(fmt::format(
                "model.{}: a mean weight is only {:.3g} quanta, so it is rounded coarsely; far larger weights, or a "
                "far larger w_max, share its receptor, so lower those or use precision: double",
                wired->setup->name.substr(0, wired->setup->name.rfind('.')), mean_size / quantum));
        }
    }
    return quantum;
}

SynapseTables tabulate_synapses(const Setup& setup, Stepper& stepper, Assembly& assembly) {
    for (Wired& wired : assembly.pathways) {
        const ProjectionSettings& given = setup.projection_of(*wired.setup);
        if ((given.stdp || given.short_term) && wired.count > 0) {
            wired.rows.pathway.dynamics = int(assembly.dynamics.size());
            assembly.dynamics.push_back(make_dynamics(wired, setup, stepper));
        }
    }
    SynapseTables tables;
    for (std::size_t place = 0; place < assembly.populations.size(); ++place) {
        add_population(int(place), assembly, tables);
    }
    return tables;
}

} // namespace lockstep::neurons
