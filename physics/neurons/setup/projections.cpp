#include "engine/scenario/text.hpp"
#include "engine/scenario/units.hpp"
#include "physics/neurons/setup/setup.hpp"
#include "physics/neurons/setup/sizes.hpp"

#include <fmt/core.h>

namespace lockstep::neurons {
namespace {

void check_rule(const Rule& rule, const Named<PopulationSettings>& source, const Named<PopulationSettings>& target) {
    const double skipped = &source == &target && !rule.autapses ? 1 : 0;
    const auto sources = double(source.value.size);
    const auto targets = double(target.value.size);
    if (rule.type == Rule::Type::one_to_one && sources != targets) {
        throw InputError(fmt::format("one_to_one needs equal sizes, but {} has {:.0f} neurons and {} has {:.0f}",
                                     in_quotes(source.name), sources, in_quotes(target.name), targets));
    }
    const double choices = rule.type == Rule::Type::fixed_indegree    ? sources - skipped
                           : rule.type == Rule::Type::fixed_outdegree ? targets - skipped
                                                                      : sources * (targets - skipped);
    if (double(rule.count) > choices && (!rule.multapses || choices == 0)) {
        throw InputError(fmt::format("{} is asked for, but from {} to {} there are only {:.0f} to choose from",
                                     rule.count, in_quotes(source.name), in_quotes(target.name), choices),
                         choices == 0 ? "allow autapses" : "lower it, or allow multapses");
    }
}

void require_positions(const Named<PopulationSettings>& source, const Named<PopulationSettings>& target) {
    for (const auto* end : {&source, &target}) {
        if (!end->value.positions) {
            throw InputError(
                fmt::format("a distance needs positions at both ends, and {} has none", in_quotes(end->name)));
        }
    }
}

/// Refuses a constant that is out of range, and a random value that is sure to be. The wiring finds the rest.
void check_value(const SynapseValue& value, Range range, const std::string& unit, double synapses) {
    constexpr double certain = 20;
    if (value.is_constant()) {
        require_usable(value.random.location, range, unit);
    } else if (!value.formula) {
        const double outside = share_below(value.random, range.low) + (1 - share_below(value.random, range.high));
        if (outside * synapses > certain || (outside > 0.999 && synapses > 0)) {
            const bool is_low = 2 * share_below(value.random, range.low) >= outside;
            throw InputError(fmt::format("{:.2g} % of the draws would be out of range", 100 * outside),
                             fmt::format("add {}: {}, so that such a value is drawn again", is_low ? "min" : "max",
                                         readable(is_low ? range.low : range.high, unit)));
        }
    }
}

void check_delay(const SynapseValue& delay, double step, double synapses) {
    if (delay.is_constant() && rounded_steps(delay.random.location, step) < 1) {
        throw InputError(fmt::format("a delay must round to at least one step, {}", readable(step, units::time)));
    }
    check_value(delay, {(0.5 - 1e-6) * step, longest_possible_delay * step}, units::time, synapses);
}

void check_pathway(const PathwaySetup& pathway, const std::string& path, Preparation& preparation) {
    const Setup& setup = preparation.setup;
    Reading& reading = preparation.reading;
    const ProjectionSettings& given = setup.projection_of(pathway);
    const auto& source = setup.settings.populations[pathway.source];
    const auto& target = setup.settings.populations[pathway.target];
    reading.attempt(path + ".rule", [&] {
        check_rule(given.rule, source, target);
        if (given.rule.goes_by_distance()) {
            require_positions(source, target);
        } else {
            reading.attempt(path + ".rule.p", [&] { require_usable(given.rule.chance(), {0, 1}, units::none); });
        }
    });
    const double synapses =
        reading.is_sound(path + ".rule") ? expected_synapses(setup.settings, pathway, setup.run.seed) : 0;
    if (given.weight && (!pathway.list || pathway.list->weights.empty())) {
        reading.attempt(path + ".weight", [&] {
            given.weight->formula ? require_positions(source, target)
                                  : check_value(*given.weight, weight_range(given), given.to.unit, synapses);
        });
    } else if (!given.weight && (!pathway.list || pathway.list->weights.size() < pathway.list->pairs.size())) {
        reading.error(path + ".weight", "this key is missing",
                      pathway.list ? "add it, or give the list a column weight" : "");
    }
    if (given.delay && (!pathway.list || pathway.list->delays.empty())) {
        reading.attempt(path + ".delay", [&] {
            given.delay->formula ? require_positions(source, target) : check_delay(*given.delay, setup.step, synapses);
        });
        if (given.delay->is_constant()) {
            preparation.off_grid.check(path + ".delay", given.delay->random.location);
        }
    } else if (pathway.list) {
        const auto& delays = pathway.list->delays;
        std::for_each(delays.begin(), delays.end(), [&](double delay) { preparation.off_grid.check(path, delay); });
    }
}

} // namespace

Range weight_range(const ProjectionSettings& projection) {
    constexpr double largest = 1e15; // so that no sum leaves single precision
    if (projection.stdp) {
        return {0, projection.stdp->rule.w_max * (1 + 1e-12)};
    }
    return {projection.to.has_conductance ? 0 : -largest, largest};
}

void prepare_projection(int place, Preparation& preparation) {
    Setup& setup = preparation.setup;
    Reading& reading = preparation.reading;
    const auto& [name, given] = setup.settings.projections[place];
    const std::string path = given.rule.edges ? "model.sonata.circuit" : "model.projections." + name;
    setup.places.push_back(
        {reading.place_of(path + ".rule"), reading.place_of(path + ".weight"), reading.place_of(path + ".delay")});
    if (given.stdp && given.stdp->rule.a_triplet != 0 && !given.stdp->tau_triplet) {
        reading.error(path + ".stdp.tau_triplet", "this key is missing", "a_triplet needs it");
    }
    for (std::size_t end = 0; end < given.to.populations.size(); ++end) {
        std::vector<PathwaySetup> pathways{pathway_to(setup.settings, place, int(end))};
        if ((given.rule.type == Rule::Type::list || given.rule.edges) &&
            !reading.attempt(given.rule.edges ? path : path + ".rule.file",
                             [&] { pathways = with_lists(pathways[0], setup); })) {
            continue;
        }
        for (PathwaySetup& pathway : pathways) {
            check_pathway(pathway, path, preparation);
            setup.pathways.push_back(std::move(pathway));
        }
    }
}

} // namespace lockstep::neurons
