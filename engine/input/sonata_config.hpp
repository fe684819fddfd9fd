#pragma once

#include "engine/input/sonata_tables.hpp"

/// The JSON files of a SONATA circuit. Paths come back with the `manifest` expanded, and from the config's own folder.
namespace lockstep::sonata {

struct CircuitConfig {
    std::vector<Files> nodes;
    std::vector<Files> edges; ///< that are enabled
    std::filesystem::path neuron_models;
    std::filesystem::path synapse_models;
    std::optional<std::filesystem::path> node_sets;
};

struct SpikeInput {
    std::filesystem::path file;
    std::string population;
};

struct SimulationConfig {
    std::vector<SpikeInput> inputs;
    std::optional<double> v_init; ///< in mV
    std::optional<std::filesystem::path> node_sets;
    std::vector<std::string> ignored;
};

/// A `dynamics_params` file.
struct Parameters {
    std::map<std::string, double> numbers;
    std::vector<std::string> others; ///< the names of what is no number
};

CircuitConfig read_circuit_config(const std::filesystem::path& file);

/// `node_sets` is the circuit's file of them, for a simulation that has none of its own.
SimulationConfig read_simulation_config(const std::filesystem::path& file,
                                        const std::optional<std::filesystem::path>& node_sets);

Parameters read_parameters(const std::filesystem::path& file);

} // namespace lockstep::sonata
