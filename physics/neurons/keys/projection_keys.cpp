#include "engine/scenario/text.hpp"
#include "physics/neurons/keys/keys.hpp"

#include <fmt/core.h>

namespace lockstep::neurons {
namespace {

constexpr double most_synapses = 1e13;

Type<Rule> rule_keys() {
    Keys<Rule> bernoulli;
    bernoulli.add("p", &Rule::chance, formula(units::none, {"distance"})).help("The chance of each pair.");
    bernoulli.add("max_distance", &Rule::max_distance, quantity(units::length, positive))
        .help("Pairs that are farther apart are never tried.");
    Keys<Rule> indegree;
    indegree.add("k", &Rule::count, count({0, most_neurons})).help("Synapses onto each target.");
    Keys<Rule> outdegree;
    outdegree.add("k", &Rule::count, count({0, most_neurons})).help("Synapses from each source.");
    Keys<Rule> total;
    total.add("n", &Rule::count, count({0, most_synapses})).help("Synapses in all.");
    std::vector<Variant<Rule, Rule::Type>> rules{{"one_to_one", Rule::Type::one_to_one},
                                                 {"all_to_all", Rule::Type::all_to_all},
                                                 {"bernoulli", Rule::Type::bernoulli, bernoulli},
                                                 {"fixed_indegree", Rule::Type::fixed_indegree, indegree},
                                                 {"fixed_outdegree", Rule::Type::fixed_outdegree, outdegree},
                                                 {"fixed_total_number", Rule::Type::fixed_total_number, total}};
    for (auto& rule : rules) {
        rule.keys.add("autapses", &Rule::autapses, flag())
            .otherwise("true")
            .help("Whether a neuron may be its own target.");
        rule.keys.add("multapses", &Rule::multapses, flag())
            .otherwise("true")
            .help("Whether the fixed rules may draw a pair twice.");
    }
    Keys<Rule> list;
    list.include(&Rule::file, input_file_keys(units::any).without({"unit"}));
    rules.push_back({"list", Rule::Type::list, list});
    return with_file(variants(&Rule::type, rules));
}

Type<SynapseValue> synapse_value(const std::string& unit) {
    const auto random = random_value(unit);
    const auto of_distance = formula(unit, {"distance"});
    return {{Shape::Kind::any_of,
             unit,
             {},
             {},
             {random.shape, of_distance.shape},
             "value, random value or formula of distance"},
            [=](Node& node, SynapseValue& value, Reading& reading) {
                if (node.is_formula()) {
                    of_distance.read(node, value.formula.emplace(), reading);
                }
                if (!value.formula || !value.formula->uses_variable(0)) {
                    value.formula.reset();
                    random.read(node, value.random, reading);
                }
            }};
}

Type<StdpSettings> stdp_keys(const std::string& unit) {
    Keys<Stdp> rule;
    rule.add("a_plus", &Stdp::a_plus, quantity(unit)).help("What a post spike adds, times the pre trace.");
    rule.add("a_minus", &Stdp::a_minus, quantity(unit))
        .help("What a pre spike takes away, times the post trace. It is positive for depression.");
    rule.add("w_max", &Stdp::w_max, quantity(unit, positive)).help("Weights stay between 0 and this.");
    rule.add("mu_plus", &Stdp::mu_plus, quantity(units::none, not_negative))
        .otherwise("0")
        .help("Potentiation has the factor (1 - w / w_max)^mu_plus.");
    rule.add("mu_minus", &Stdp::mu_minus, quantity(units::none, not_negative))
        .otherwise("0")
        .help("Depression has the factor (w / w_max)^mu_minus.");
    rule.add("a_triplet", &Stdp::a_triplet, quantity(unit))
        .otherwise("0")
        .help("Adds to a_plus, times the second post trace.");
    Keys<StdpSettings> keys;
    keys.add("tau_plus", &StdpSettings::tau_plus, quantity(units::time, positive)).help("Of the pre trace.");
    keys.add("tau_minus", &StdpSettings::tau_minus, quantity(units::time, positive)).help("Of the post trace.");
    keys.include(&StdpSettings::rule, rule);
    keys.add("tau_triplet", &StdpSettings::tau_triplet, quantity(units::time, positive))
        .help("Of the second post trace. a_triplet needs it.");
    return keys.section();
}

Type<ShortTermSettings> short_term_keys() {
    using Own = ShortTermSettings;
    Keys<Own> keys;
    keys.add("u", &Own::u, quantity(units::none, {0, 1})).help("The share of the resources that a first spike uses.");
    keys.add("tau_rec", &Own::tau_rec, quantity(units::time, positive)).help("Of the recovery of the resources.");
    keys.add("tau_fac", &Own::tau_fac, quantity(units::time, not_negative))
        .otherwise("0")
        .help("Of facilitation; 0 for none.");
    return keys.section();
}

/// A source takes a weight for any receptor, so the first that is written decides.
std::string unit_written_in(const Node* node) {
    if (node == nullptr) {
        return units::any;
    }
    const auto written = node->is_scalar() && !node->is_formula() ? split_quantity(node->text) : std::nullopt;
    for (const char* unit : {units::voltage, units::current, units::conductance}) {
        if (written && !written->unit.empty() && is_convertible(written->unit, unit)) {
            return unit;
        }
    }
    if (written && written->number != 0) {
        return units::current; // which will then refuse it
    }
    for (const Node& child : node->children) {
        if (std::string unit = unit_written_in(&child); !unit.empty()) {
            return unit;
        }
    }
    return units::any;
}

Keys<ProjectionSettings> ends_keys(const Settings& settings) {
    Keys<ProjectionSettings> keys;
    keys.add("from", &ProjectionSettings::from, population_name(settings)).help("The population of the sources.");
    keys.include(&ProjectionSettings::to, target_keys(settings, true));
    return keys;
}

Type<ProjectionSettings> projection_keys(const Settings& settings, const std::string& unit) {
    using Own = ProjectionSettings;
    Keys<Own> keys = ends_keys(settings);
    keys.add("rule", &Own::rule, rule_keys())
        .help("Who is joined to whom, for each target population by itself. A list is a table with the columns source "
              "and "
              "target, and perhaps weight and delay, which win over the keys.");
    keys.add("weight", &Own::weight, synapse_value(unit))
        .help("In V for a delta receptor, A for a current and S for a conductance. Only a list may do without.");
    keys.add("delay", &Own::delay, synapse_value(units::time))
        .help("Rounded to whole steps, at least one; by default one.");
    keys.add("stdp", &Own::stdp, stdp_keys(unit))
        .help("Plasticity over all pairs of spikes. As in NEST the delay is on the side of the target: a pre spike is "
              "at the "
              "synapse at once, and a post spike one delay later. Amplitudes have the weight's unit.");
    keys.add("short_term", &Own::short_term, short_term_keys())
        .help("Depression and facilitation, after Tsodyks and Markram.");
    return keys.section();
}

/// The ends are read first, since they give the unit of the other keys.
void read_projection(Node& node, ProjectionSettings& projection, const Settings& settings, Reading& reading) {
    require_map(node, reading);
    ends_keys(settings).read_among_others(node, projection, reading);
    find_receptors(projection.to, settings, node.path, reading);
    const Node* stdp = node.find("stdp");
    for (const Node* weight : {std::as_const(node).find("weight"), stdp != nullptr ? stdp->find("w_max") : nullptr}) {
        projection.to.unit = projection.to.unit.empty() ? unit_written_in(weight) : projection.to.unit;
    }
    projection_keys(settings, projection.to.unit).read(node, projection, reading);
}

void read_projections(Node& node, Settings& settings, Reading& reading) {
    const Type<ProjectionSettings> one{{}, [&](Node& entry, ProjectionSettings& projection, Reading&) {
                                           const int place = place_of(entry.key, settings.projections);
                                           if (settings.projections[place].value.rule.edges) {
                                               throw InputError("the circuit has a projection of this name");
                                           }
                                           read_projection(entry, projection, settings, reading);
                                       }};
    named(one).read(node, settings.projections, reading);
}

int receptor_of(const Named<PopulationSettings>& target, const std::optional<std::string>& name) {
    const auto& receptors = target.value.neuron.receptors;
    if (receptors.empty()) {
        throw InputError(fmt::format("the neurons of {} have no receptor", in_quotes(target.name)),
                         "give them one, as in receptors: {syn: {type: delta}}");
    }
    if (!name && receptors.size() > 1) {
        throw InputError(fmt::format("the neurons of {} have several receptors", in_quotes(target.name)),
                         "add the key receptor, with one of " + joined(names_in(receptors), ", "));
    }
    return name ? require_name(*name, names_in(receptors), "receptor in " + in_quotes(target.name) + " called") : 0;
}

} // namespace

Type<Settings> projections_keys() {
    static const Settings none;
    return {named(projection_keys(none, units::any)).shape, read_projections};
}

Keys<Targets> target_keys(const Settings& settings, bool has_weight) {
    const auto list = one_or_more(population_name(settings));
    const auto read = [list](Node& node, std::vector<int>& populations, Reading& reading) {
        list.read(node, populations, reading);
        for (const int population : populations) {
            if (population >= 0 && std::count(populations.begin(), populations.end(), population) > 1) {
                throw InputError("a population is named twice");
            }
        }
    };
    Keys<Targets> keys;
    keys.add("to", &Targets::populations, Type<std::vector<int>>{list.shape, read})
        .help("The populations that receive it.");
    if (has_weight) {
        keys.add("receptor", &Targets::receptor_name, text()).help("Needed where a target has several.");
    }
    return keys;
}

void find_receptors(Targets& targets, const Settings& settings, const std::string& path, Reading& reading) {
    targets.receptors.assign(targets.populations.size(), -1);
    reading.attempt(path + (targets.receptor_name ? ".receptor" : ".to"), [&] {
        for (std::size_t place = 0; place < targets.populations.size(); ++place) {
            const int population = targets.populations[place];
            const Neuron* neuron = population < 0 ? nullptr : &settings.population(population).neuron;
            if (neuron == nullptr || !neuron->is_sound || neuron->is_source()) {
                continue;
            }
            targets.receptors[place] = receptor_of(settings.populations[population], targets.receptor_name);
            const ReceptorSettings& receptor = neuron->receptors[targets.receptors[place]].value;
            if (!targets.unit.empty() && targets.unit != receptor.unit()) {
                throw InputError(
                    fmt::format("the receptors take weights in both {} and {}", targets.unit, receptor.unit()));
            }
            targets.unit = receptor.unit();
            targets.has_conductance = receptor.is_conductance();
        }
    });
}

} // namespace lockstep::neurons
