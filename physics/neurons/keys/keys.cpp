#include "physics/neurons/keys/keys.hpp"
#include "engine/scenario/text.hpp"

#include <fmt/core.h>
#include <numeric>
#include <set>

namespace lockstep::neurons {
namespace {

Keys<InputSettings> common_input_keys(const Settings& settings, bool has_weight) {
    using Own = InputSettings;
    Keys<Own> keys;
    keys.include(&Own::to, target_keys(settings, has_weight));
    keys.add("start", &Own::start, quantity(units::time, not_negative))
        .otherwise("0")
        .help("It acts in the steps whose middle is at or after this.");
    keys.add("stop", &Own::stop, or_word("never", quantity(units::time, not_negative)))
        .otherwise("never")
        .help("And whose middle is before this.");
    return keys;
}

Type<InputSettings> input_keys(const Settings& settings) {
    using Own = InputSettings;
    Keys<Own> current = common_input_keys(settings, false);
    current.add("amplitude", &Own::signal, formula(units::current, {"t"})).help("The same for all neurons.");

    Keys<Own> noise = common_input_keys(settings, false);
    noise.add("mean", &Own::mean, quantity(units::current)).otherwise("0").help("Of a normal current.");
    noise.add("std", &Own::std, quantity(units::current, not_negative)).help("Its standard deviation.");
    noise.add("interval", &Own::interval, quantity(units::time, positive))
        .help("Each neuron draws a new one this often.");

    const auto read_weight = [&settings](Node& node, Own& input, Reading& reading) {
        find_receptors(input.to, settings, node.path.substr(0, node.path.rfind('.')), reading);
        input.weight = read_quantity(node, input.to.unit, reading, input.to.has_conductance ? not_negative : Range());
    };
    Keys<Own> poisson = common_input_keys(settings, true);
    poisson.add("count", &Own::count, quantity(units::none, not_negative))
        .otherwise("1")
        .help("Independent trains for each neuron.");
    poisson.add("rate", &Own::signal, formula(units::frequency, {"t"})).help("Of each train.");
    poisson.add("weight", Type<Own>{quantity(units::any).shape, read_weight})
        .help("Of each spike, in the receptor's unit.");
    return variants<Own, Input::Type>(&Own::type, {{"current", Input::Type::current, current},
                                                   {"noise", Input::Type::noise, noise},
                                                   {"poisson", Input::Type::poisson, poisson}});
}

Type<ProbeSettings> probe_keys(const Settings& settings) {
    using Own = ProbeSettings;
    const auto read_index = [&settings](Node& node, Own& probe, Reading& reading) {
        const std::int64_t size = probe.population < 0 ? 0 : settings.population(probe.population).size;
        count({0, size > 0 ? double(size - 1) : most_neurons}).read(node, probe.index, reading);
    };
    const auto read_variables = [&settings](Node& node, Own& probe, Reading& reading) {
        std::vector<std::string> names;
        one_or_more(text()).read(node, names, reading);
        const Neuron* neuron = probe.population < 0 ? nullptr : &settings.population(probe.population).neuron;
        for (const std::string& name : names) {
            if (std::count(probe.variables.begin(), probe.variables.end(), name) == 0) {
                probe.variables.push_back(name);
            }
        }
        for (const std::string& name : neuron != nullptr && neuron->is_sound ? names : std::vector<std::string>()) {
            if (place_of(name, neuron->receptors) >= 0 && place_of(name, variables_of(*neuron)) < 0) {
                throw InputError("a delta receptor has no state, since it adds to v at once");
            }
            require_name(name, names_in(variables_of(*neuron)), "variable");
        }
    };
    Keys<Own> keys;
    keys.add("population", &Own::population, population_name(settings)).help("That the neuron is in.");
    keys.add("index", Type<Own>{count().shape, read_index}).otherwise("0").help("Of the neuron, from 0.");
    keys.add("variables", Type<Own>{one_or_more(text()).shape, read_variables})
        .help("Variables of its state, or receptors other than delta.");
    return keys.section();
}

/// A map of named things whose keys refer to what has been read before.
template <class T>
Type<Settings> named_in(std::vector<Named<T>> Settings::*member, Type<T> (*keys)(const Settings&)) {
    static const Settings none;
    return {named(keys(none)).shape, [=](Node& node, Settings& settings, Reading& reading) {
                named(keys(settings)).read(node, settings.*member, reading);
            }};
}

void read_recorded(Node& node, Settings& settings, Reading& reading) {
    if (is_word(node, "all")) {
        settings.recorded.resize(settings.populations.size());
        std::iota(settings.recorded.begin(), settings.recorded.end(), 0);
    } else if (!is_word(node, "none")) {
        const auto name = population_name(settings);
        std::vector<int> places;
        (node.is_list() ? list_of(name) : one_or_more(name)).read(node, places, reading);
        const std::set<int> different(places.begin(), places.end());
        settings.recorded.assign(different.lower_bound(0), different.end());
    }
}

} // namespace

Type<Settings> model_keys() {
    Keys<Settings> analysis;
    analysis.add("from", &Settings::analysis_from, quantity(units::time, not_negative))
        .otherwise("0")
        .help("Rates, intervals and correlations use the spikes that are later than this.");
    const Shape recorded{Shape::Kind::any_of, "", {}, {}, {word({"all", "none"}).shape, one_or_more(text()).shape}};

    Keys<Settings> keys;
    keys.add("sonata", sonata_keys()).optional().help("A circuit of point neurons, to which the other keys may add.");
    keys.add("neuron_types", &Settings::neuron_types, named(neuron_keys()))
        .optional()
        .help("Neurons that populations can name.");
    keys.add("populations", populations_keys()).optional().help("Groups of neurons of one type, by name.");
    keys.add("projections", projections_keys()).optional().help("Synapses between populations, by name.");
    keys.add("inputs", named_in(&Settings::inputs, input_keys)).optional().help("Drive from outside, by name.");
    keys.add("probes", named_in(&Settings::probes, probe_keys))
        .optional()
        .help("Neurons whose state is sampled, by name.");
    keys.add("record_spikes", Type<Settings>{recorded, read_recorded})
        .otherwise("all")
        .help("The populations whose spikes go to spikes.h5. No result depends on it.");
    keys.add("analysis", analysis.section()).otherwise("{}").help("The statistics of the spikes.");
    return keys.section();
}

} // namespace lockstep::neurons
