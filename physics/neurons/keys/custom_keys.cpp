#include "engine/scenario/text.hpp"
#include "physics/neurons/keys/keys.hpp"

#include <fmt/core.h>

namespace lockstep::neurons {
namespace {

/// In the order of `RegisterLayout`.
std::vector<std::string> names_so_far(const CustomSettings& custom) {
    std::vector<std::string> names = names_in(custom.state);
    names.insert(names.end(), {"i_in", "t"});
    for (const auto& more : {names_in(custom.constants), names_in(custom.definitions)}) {
        names.insert(names.end(), more.begin(), more.end());
    }
    return names;
}

/// The neuron's own names hide parameters, so that a constant can be given as `tau: = tau`.
Formula read_formula(Node& node, const CustomSettings& custom, Reading& reading) {
    if (!node.is_formula()) {
        if (node.is_scalar() && !split_quantity(node.text)) {
            throw InputError("expected a formula, found " + node.described(), "a formula starts with =");
        }
        return Formula(read_quantity(node, units::any, reading));
    }
    Scope scope{reading.parameters().constants, names_so_far(custom)};
    for (const std::string& name : scope.variables) {
        if (name != "t" && name != "i_in") {
            scope.constants.erase(name);
        }
    }
    return {node.text, scope};
}

/// Calls `read(entry)` for each entry of a map that brings a new name.
template <class Read>
void read_new_names(Node& node, const CustomSettings& custom, Reading& reading, const Read& read) {
    require_map(node, reading);
    if (node.children.size() > most_registers) {
        throw InputError(fmt::format("a neuron has at most {} names", most_registers));
    }
    for (Node& entry : node.children) {
        const std::vector<std::string> taken = names_so_far(custom);
        if (!is_formula_name(entry.key) || entry.key.find('.') != std::string::npos) {
            reading.error({entry.key_place, entry.path, "a formula could not use this name",
                           "use letters, digits and _, start with a letter, and leave pi alone"});
        } else if (std::count(taken.begin(), taken.end(), entry.key) > 0) {
            reading.error({entry.key_place, entry.path, in_quotes(entry.key) + " already has a meaning here", ""});
        } else {
            reading.attempt(entry, [&] { read(entry); });
        }
    }
}

void read_constants(Node& node, CustomSettings& custom, Reading& reading) {
    read_new_names(node, custom, reading, [&](Node& entry) {
        custom.constants.push_back({entry.key});
        neuron_value(units::any).read(entry, custom.constants.back().value, reading);
    });
}

void read_state(Node& node, CustomSettings& custom, Reading& reading) {
    read_new_names(node, custom, reading, [&](Node& entry) {
        const bool is_voltage = entry.key == "v";
        NeuronValue& start =
            custom.state.insert(is_voltage ? custom.state.begin() : custom.state.end(), {entry.key})->value;
        neuron_value(is_voltage ? units::voltage : units::any).read(entry, start, reading);
    });
    if (place_of("v", custom.state) < 0) {
        throw InputError("the state must hold v, the voltage that the receptors see");
    }
    if (custom.state.size() > most_variables) {
        throw InputError(fmt::format("a neuron has at most {} variables", most_variables));
    }
}

void read_definitions(Node& node, CustomSettings& custom, Reading& reading) {
    read_new_names(node, custom, reading, [&](Node& entry) {
        Formula formula;
        reading.attempt(entry, [&] { formula = read_formula(entry, custom, reading); });
        custom.definitions.push_back({entry.key, formula});
    });
}

int variable_named(const std::string& name, const CustomSettings& custom) {
    return require_name(name, names_in(custom.state), "variable in state called");
}

Shape formula_shape() {
    return {Shape::Kind::formula, units::any, {}, {"the neuron's names", "i_in", "t"}};
}

Shape formulas_shape() {
    return {Shape::Kind::named, "", {}, {}, {formula_shape()}};
}

Type<CustomSettings> by_variable(std::map<int, Formula> CustomSettings::*formulas) {
    return {formulas_shape(), [formulas](Node& node, CustomSettings& custom, Reading& reading) {
                require_map(node, reading);
                for (Node& entry : node.children) {
                    reading.attempt(entry, [&] {
                        const int variable = variable_named(entry.key, custom);
                        (custom.*formulas)[variable] = read_formula(entry, custom, reading);
                    });
                }
            }};
}

void read_held(Node& node, CustomSettings& custom, Reading& reading) {
    std::vector<std::string> names;
    (node.is_list() ? list_of(text()) : one_or_more(text())).read(node, names, reading);
    custom.held.clear();
    for (const std::string& name : custom.state.empty() ? std::vector<std::string>() : names) {
        custom.held.push_back(name == "v" ? 0 : variable_named(name, custom));
    }
}

void read_resets(Node& node, CustomSettings& custom, Reading& reading) {
    by_variable(&CustomSettings::resets).read(node, custom, reading);
    if (!custom.spike) {
        throw InputError("a reset needs the key spike");
    }
}

} // namespace

Keys<Neuron> custom_keys() {
    using Own = CustomSettings;
    const Shape values = named(neuron_value(units::any)).shape;
    const auto read_spike = [](Node& node, Own& custom, Reading& reading) {
        custom.spike.emplace();
        custom.spike = read_formula(node, custom, reading);
    };
    Keys<Own> own;
    own.add("constants", Type<Own>{values, read_constants})
        .optional()
        .help("Named values in any unit, for the formulas.");
    own.add("state", Type<Own>{values, read_state}).help("The variables, with their start values. One is v.");
    own.add("define", Type<Own>{formulas_shape(), read_definitions})
        .optional()
        .help("Named formulas, each of which may use those before it.");
    own.add("equations", by_variable(&Own::rates))
        .help("The time derivative of each variable that moves, in SI. i_in is the current from i_e, inputs and "
              "receptors.");
    own.add("spike", Type<Own>{formula_shape(), read_spike})
        .optional()
        .help("The condition for a spike. Without a reset, a spike is its turning true.");
    own.add("reset", Type<Own>{formulas_shape(), read_resets})
        .optional()
        .help("New values after a spike. All read the values before the reset.");
    own.add("hold", Type<Own>{one_or_more(text()).shape, read_held})
        .otherwise("[v]")
        .help("The variables that stand still while the neuron is refractory.");
    Keys<Neuron> keys;
    keys.include(&Neuron::custom, own);
    return keys;
}

} // namespace lockstep::neurons
