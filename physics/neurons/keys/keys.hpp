#pragma once

#include "engine/scenario/units.hpp"
#include "physics/neurons/settings.hpp"

/// The declarations of the keys. A key whose meaning depends on others, such as the unit of a weight, is declared after
/// them, and is given the `Settings` that are being filled.
namespace lockstep::neurons {

inline constexpr double most_neurons = 2e9;

Type<Settings> model_keys();

/// A quantity, a random value, a formula, a list or a column of a file.
Type<NeuronValue> neuron_value(const std::string& unit, Range range = {}, bool may_use_time = false);

/// Declares a key whose value goes into `values` under its own name.
template <class Owner>
Key& add_value(Keys<Owner>& keys, const std::string& name, const Type<NeuronValue>& type) {
    return keys.add(name, Type<Owner>{type.shape, [name, read = type.read](Node& node, Owner& owner, Reading& reading) {
                                          read(node, owner.values[name], reading);
                                      }});
}

Type<Neuron> neuron_keys();
Keys<Neuron> custom_keys();

/// A population's `set`.
void read_changes(Node& node, Neuron& neuron, Reading& reading);

/// Adds to the circuit's populations and projections, if there are any.
Type<Settings> populations_keys();
Type<Settings> projections_keys();
Type<Settings> sonata_keys();

/// The name of a population, as its place.
Type<int> population_name(const Settings& settings);

/// The key `to`, and with `has_weight` the key `receptor`.
Keys<Targets> target_keys(const Settings& settings, bool has_weight);

/// Finds each target's receptor and the unit of a weight, once those keys have been read. `path` is that of their map.
void find_receptors(Targets& targets, const Settings& settings, const std::string& path, Reading& reading);

} // namespace lockstep::neurons
