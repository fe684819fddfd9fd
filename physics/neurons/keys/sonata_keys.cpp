#include "engine/input/sonata_config.hpp"
#include "engine/scenario/text.hpp"
#include "physics/neurons/keys/keys.hpp"
#include "physics/neurons/keys/sonata_circuit.hpp"

#include <fmt/core.h>
#include <sstream>

namespace lockstep::neurons {
namespace {

struct SonataSettings {
    InputFile circuit;
    std::optional<InputFile> simulation;
    std::optional<NeuronValue> initial_v;
    std::optional<std::string> files_sha256;
};

Type<SonataSettings> own_keys() {
    using Own = SonataSettings;
    Keys<Own> keys;
    keys.add("circuit", &Own::circuit, input_file(units::any)).help("The circuit's config.");
    keys.add("simulation", &Own::simulation, input_file(units::any))
        .help("The simulation's config, for its spike inputs and v_init. The time comes from the scenario.");
    keys.add("initial_v", &Own::initial_v, neuron_value(units::voltage))
        .help("Start value of the circuit's neurons; by default v_init, or else e_l.");
    keys.add("files_sha256", &Own::files_sha256, text())
        .help("Hash that the files which the configs name must have together.");
    return keys.section();
}

void add_simulation(const sonata::SimulationConfig& config, SonataCircuit& circuit) {
    for (const sonata::SpikeInput& input : config.inputs) {
        circuit.add_input(input);
    }
    if (config.node_sets) {
        circuit.files.insert(*config.node_sets);
    }
    circuit.ignored.insert(config.ignored.begin(), config.ignored.end());
}

/// The files count by their contents alone, so the circuit may be moved.
void hold_to_files(Node& node, const SonataSettings& given, const SonataCircuit& circuit, Reading& reading) {
    std::stringstream hashes;
    for (const auto& file : circuit.files) {
        hashes << hash_of(file, reading);
    }
    const std::string hash = sha256_of(hashes);
    if (given.files_sha256 && lower_case(*given.files_sha256) != hash) {
        reading.error(*node.find("files_sha256"), "a file of the circuit has changed since this was written",
                      "restore it, or remove files_sha256 to start a new run with the files as they are now");
    } else {
        node.set("files_sha256", Node::scalar(hash, node.place)).quoted = true;
    }
}

void read_sonata(Node& node, Settings& settings, Reading& reading) {
    SonataSettings given;
    if (!reading.attempt(node, [&] { own_keys().read(node, given, reading); })) {
        return;
    }
    const sonata::CircuitConfig circuit_config = sonata::read_circuit_config(given.circuit.path);
    SonataCircuit circuit(circuit_config, settings);
    if (given.simulation) {
        const auto config = sonata::read_simulation_config(given.simulation->path, circuit_config.node_sets);
        add_simulation(config, circuit);
        if (config.v_init && !given.initial_v) {
            given.initial_v = circuit_value({*config.v_init}, "mV", units::voltage);
        }
    }
    for (auto& population : settings.populations) {
        if (given.initial_v && !population.value.neuron.is_source()) {
            population.value.initial["v"] = *given.initial_v;
        }
    }
    hold_to_files(node, given, circuit, reading);
    if (!circuit.ignored.empty()) {
        reading.warn(node.path, "these are ignored: " + joined({circuit.ignored.begin(), circuit.ignored.end()}, ", "));
    }
}

} // namespace

Type<Settings> sonata_keys() {
    return {own_keys().shape, read_sonata};
}

} // namespace lockstep::neurons
