#include "engine/scenario/text.hpp"
#include "physics/neurons/keys/keys.hpp"

#include <fmt/core.h>

namespace lockstep::neurons {
namespace {

constexpr Range substep_range{1, 1e6};

std::vector<Variant<ReceptorSettings, ReceptorSettings::Type>> receptor_types() {
    using Own = ReceptorSettings;
    const auto with = [](bool has_two_times, bool is_conductance) {
        Keys<Own> keys;
        if (has_two_times) {
            add_value(keys, "tau_rise", neuron_value(units::time, positive)).help("Time constant of the rise.");
            add_value(keys, "tau_decay", neuron_value(units::time, positive)).help("Time constant of the decay.");
        } else {
            add_value(keys, "tau", neuron_value(units::time, positive)).help("Time constant.");
        }
        if (is_conductance) {
            add_value(keys, "e_rev", neuron_value(units::voltage)).help("Reversal potential.");
        }
        return keys;
    };
    return {{"delta", Own::Type::delta},
            {"current_exp", Own::Type::current_exp, with(false, false)},
            {"current_alpha", Own::Type::current_alpha, with(false, false)},
            {"current_beta", Own::Type::current_beta, with(true, false)},
            {"conductance_exp", Own::Type::conductance_exp, with(false, true)},
            {"conductance_alpha", Own::Type::conductance_alpha, with(false, true)},
            {"conductance_beta", Own::Type::conductance_beta, with(true, true)}};
}

/// Under `set`, a receptor with a type takes the place of the one with its name, and one without changes it.
Type<Neuron> receptors() {
    const auto whole = variants(&ReceptorSettings::type, receptor_types());
    return {named(whole).shape, [whole](Node& node, Neuron& neuron, Reading& reading) {
                require_map(node, reading);
                for (Node& entry : node.children) {
                    check_name(entry, reading);
                    const int place = place_of(entry.key, neuron.receptors);
                    auto& receptor = place < 0 ? neuron.receptors.emplace_back() : neuron.receptors[place];
                    const bool changes = place >= 0 && entry.find("type") == nullptr;
                    const auto keys =
                        changes ? receptor_types()[std::size_t(receptor.value.type)].keys.optional().section() : whole;
                    receptor = {entry.key, changes ? receptor.value : ReceptorSettings()};
                    reading.attempt(entry, [&] { keys.read(entry, receptor.value, reading); });
                }
            }};
}

Key& add_voltage(Keys<Neuron>& keys, const std::string& name) {
    return add_value(keys, name, neuron_value(units::voltage));
}

Key& add_conductance(Keys<Neuron>& keys, const std::string& name) {
    return add_value(keys, name, neuron_value(units::conductance, not_negative));
}

Key& add_refractory_time(Keys<Neuron>& keys) {
    return add_value(keys, "t_ref", neuron_value(units::time, not_negative))
        .otherwise("0")
        .help("After a spike, for this long v stands still and a delta receptor loses its input.");
}

Keys<Neuron> membrane_keys(bool needs_leak) {
    Keys<Neuron> keys;
    add_value(keys, "c_m", neuron_value(units::capacitance, positive)).help("Capacitance of the membrane.");
    Key& leak = add_conductance(keys, "g_l").help("Conductance of the leak.");
    needs_leak ? leak.required() : leak.optional().help("Conductance of the leak. Give this or tau_m.");
    add_voltage(keys, "e_l").help("Reversal potential of the leak, at which v starts.");
    return keys;
}

Keys<Neuron> lif_keys() {
    Keys<Neuron> keys = membrane_keys(false);
    add_value(keys, "tau_m", neuron_value(units::time, positive)).optional().help("Time constant, c_m / g_l.");
    add_voltage(keys, "v_th").help("Threshold of a spike.");
    add_voltage(keys, "v_reset").help("v after a spike.");
    add_refractory_time(keys);
    return keys;
}

Keys<Neuron> adex_keys() {
    Keys<Neuron> keys = membrane_keys(true);
    add_voltage(keys, "v_t").help("Where the exponential takes over.");
    add_value(keys, "delta_t", neuron_value(units::voltage, not_negative)).help("Slope factor; above 0.");
    add_voltage(keys, "v_peak").help("A spike is v reaching this.");
    add_voltage(keys, "v_reset").help("v after a spike.");
    add_value(keys, "a", neuron_value(units::conductance)).help("Adaptation under the threshold.");
    add_value(keys, "b", neuron_value(units::current)).help("What a spike adds to w.");
    add_value(keys, "tau_w", neuron_value(units::time, positive)).help("Time constant of w.");
    add_refractory_time(keys);
    return keys;
}

Keys<Neuron> izhikevich_keys() {
    Keys<Neuron> keys;
    add_value(keys, "a", neuron_value(units::none)).help("Rate of u, per ms.");
    add_value(keys, "b", neuron_value(units::none)).help("How strongly u follows v, in mV.");
    add_voltage(keys, "c").help("v after a spike.");
    add_value(keys, "d", neuron_value(units::none)).help("What a spike adds to u.");
    keys.add("method", &Neuron::by_runge_kutta, choice<bool>({{"euler", false}, {"rk4", true}}))
        .otherwise("euler")
        .help("How a step is taken.");
    return keys;
}

Keys<Neuron> hodgkin_huxley_keys() {
    Keys<Neuron> keys = membrane_keys(true);
    keys.add("kinetics", &Neuron::traub_kinetics, choice<bool>({{"squid", false}, {"traub", true}}))
        .help("The gates of Hodgkin and Huxley (1952), or of Traub and Miles (1991).");
    add_conductance(keys, "g_na").help("Greatest conductance of sodium.");
    add_voltage(keys, "e_na").help("Reversal potential of sodium.");
    add_conductance(keys, "g_k").help("Greatest conductance of potassium.");
    add_voltage(keys, "e_k").help("Reversal potential of potassium.");
    add_voltage(keys, "v_spike").help("A spike is v passing this upward.");
    add_voltage(keys, "v_t").optional().help("Shifts the gates of traub, which need it.");
    keys.add("substeps", &Neuron::substeps, count(substep_range)).help("In a step; by default one for each 25 us.");
    return keys;
}

Keys<Neuron> whole_custom_keys() {
    Keys<Neuron> keys = custom_keys();
    add_refractory_time(keys).help("After a spike, for this long hold applies and a delta receptor loses its input.");
    keys.add("substeps", &Neuron::substeps, count(substep_range)).otherwise("1").help("Runge-Kutta steps in a step.");
    return keys;
}

Keys<Neuron> spike_source_keys() {
    Keys<SpikeTrains> trains;
    trains.add("times", &SpikeTrains::times, list_of(list_of(quantity(units::time))))
        .help("A list of times for each neuron, in any order.");
    trains.include(&SpikeTrains::file, input_file_keys(units::time).optional());
    trains.add("population", &SpikeTrains::population, text())
        .help("The group of a SONATA file. Any other file is a table with the columns id and time.");
    Keys<Neuron> keys;
    keys.include(&Neuron::trains, trains);
    return keys;
}

Keys<Neuron> keys_of(Model model) {
    Keys<Neuron> keys;
    if (model == Model::spike_source) {
        return spike_source_keys();
    }
    if (model == Model::poisson_source) {
        add_value(keys, "rate", neuron_value(units::frequency, not_negative, true))
            .help("At most one spike a step. A formula may also use t. All targets get the same train.");
        return keys;
    }
    constexpr std::array own_keys{lif_keys, adex_keys, izhikevich_keys, hodgkin_huxley_keys, whole_custom_keys};
    keys = own_keys.at(std::size_t(model))();
    add_value(keys, "i_e", neuron_value(units::current)).otherwise("0").help("A constant current.");
    keys.add("receptors", receptors()).optional().help("Where synapses end, by name. A weight is the peak of y.");
    return keys;
}

void check_names_differ(const Neuron& neuron) {
    const std::vector<std::string> names = names_in(variables_of(neuron));
    for (const std::string& name : names) {
        if (std::count(names.begin(), names.end(), name) > 1) {
            throw InputError(fmt::format("{} names both a receptor and a variable of the neuron", in_quotes(name)));
        }
    }
}

/// The rules that span several keys.
void check_keys(Node& node, Neuron& neuron, Reading& reading) {
    const auto has = [&](const char* key) { return neuron.values.contains(key); };
    SpikeTrains& trains = neuron.trains;
    if (neuron.model == Model::lif && has("tau_m") == has("g_l")) {
        throw InputError("give either tau_m or g_l");
    }
    if (neuron.model == Model::hodgkin_huxley && has("v_t") != neuron.traub_kinetics) {
        throw InputError(neuron.traub_kinetics ? "the kinetics traub need v_t" : "only the kinetics traub take v_t");
    }
    if (neuron.model == Model::spike_source &&
        (trains.file ? trains.times || trains.file->path.empty() : !trains.times)) {
        throw InputError("give either times or file");
    }
    if (node.find("file") != nullptr) {
        locate(*trains.file, node, reading);
    }
    check_names_differ(neuron);
}

/// What the user sets takes the place of the key that says the same in another way.
void drop_alternatives(const Node& changes, Neuron& neuron) {
    const auto sets = [&](const char* key) { return changes.find(key) != nullptr; };
    if (neuron.model == Model::lif && (sets("tau_m") || sets("g_l"))) {
        neuron.values.erase("tau_m");
        neuron.values.erase("g_l");
    }
    if (sets("kinetics") && is_word(*changes.find("kinetics"), "squid")) {
        neuron.values.erase("v_t");
    }
    if (sets("times") || sets("file")) {
        neuron.trains = {};
    }
}

/// Of a `custom` neuron only numbers can be changed, since its formulas have been read.
Keys<Neuron> changeable_keys(const Neuron& neuron) {
    if (neuron.model != Model::custom) {
        return keys_of(neuron.model);
    }
    Keys<Neuron> keys = keys_of(Model::custom).without({"constants", "state", "define", "equations", "spike", "reset"});
    keys = keys.without(names_in(neuron.custom.constants));
    for (const auto& [name, constant] : neuron.custom.constants) {
        const auto type = neuron_value(constant.unit);
        const int place = place_of(name, neuron.custom.constants);
        keys.add(name, Type<Neuron>{type.shape, [type, place](Node& node, Neuron& changed, Reading& reading) {
                                        type.read(node, changed.custom.constants[place].value, reading);
                                    }});
    }
    return keys;
}

} // namespace

Type<Neuron> neuron_keys() {
    constexpr std::array words{"lif",    "adex",         "izhikevich",    "hodgkin_huxley",
                               "custom", "spike_source", "poisson_source"};
    std::vector<Variant<Neuron, Model>> models;
    for (const char* word : words) {
        const auto model = Model(models.size());
        models.push_back({word, model, keys_of(model)});
    }
    const auto map = variants(&Neuron::model, models);
    return {map.shape, [map](Node& node, Neuron& neuron, Reading& reading) {
                neuron = {};
                neuron.path = node.path;
                neuron.is_sound = reading.attempt(node, [&] { map.read(node, neuron, reading); }) &&
                                  reading.attempt(node, [&] { check_keys(node, neuron, reading); });
            }};
}

void read_changes(Node& node, Neuron& neuron, Reading& reading) {
    drop_alternatives(node, neuron);
    const auto changes = changeable_keys(neuron).optional().section();
    neuron.is_sound = reading.attempt(node, [&] { changes.read(node, neuron, reading); }) &&
                      reading.attempt(node, [&] { check_keys(node, neuron, reading); });
}

} // namespace lockstep::neurons
