#pragma once

#include "engine/input/sonata_config.hpp"
#include "physics/neurons/settings.hpp"

#include <set>

namespace lockstep::neurons {

/// The places of the two receptors of a circuit's neuron.
inline constexpr int excitatory = 0;
inline constexpr int inhibitory = 1;

/// Values of a circuit, one for all neurons or one for each, converted from NEST's unit.
NeuronValue circuit_value(std::vector<double> values, const char* given_unit, const char* unit, Range range = {});

/// Turns a circuit's nodes into populations and its edges into projections. The edges themselves are read later.
class SonataCircuit {
public:
    SonataCircuit(const sonata::CircuitConfig& config, Settings& settings);

    void add_input(const sonata::SpikeInput& input);

    std::set<std::filesystem::path> files; ///< that it rests on
    std::set<std::string> ignored;

private:
    void add_nodes(const sonata::Population& nodes);
    void add_edges(const sonata::Population& edges);
    Neuron neuron_of(const sonata::Population& nodes, const sonata::Population::Chunk& all,
                     const std::vector<std::size_t>& order);
    std::vector<const sonata::Parameters*> parameter_files(const sonata::Population::Chunk& all,
                                                           const ReceptorSettings& receptor);

    sonata::CircuitConfig config_;
    Settings& settings_;
    std::map<std::string, sonata::Parameters> parameters_; ///< by the name of their file
};

} // namespace lockstep::neurons
