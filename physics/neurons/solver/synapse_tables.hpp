#pragma once

#include "physics/neurons/solver/assembly.hpp"

/// What the delivery of spikes needs beside the synapses themselves.
namespace lockstep::neurons {

struct SynapseTables {
    std::vector<Pathway> pathways; ///< by source, and only those that do anything
    std::vector<Piece> pieces;
    std::vector<SpikeMemory> memories;
    Step shortest_delay = longest_epoch; ///< or the longest epoch
};

/// Gives a receptor its ring, and joins the pathways that end there to it. Returns the quantum: the least power of two
/// with which no neuron's weights together pass 2^30 quanta, or 2^62 in double precision.
double make_ring(int population, int place, Receptor& receptor, const Setup& setup, Stepper& stepper,
                 Assembly& assembly);

/// Gives the plastic pathways their histories, and each population its parts of the tables.
SynapseTables tabulate_synapses(const Setup& setup, Stepper& stepper, Assembly& assembly);

} // namespace lockstep::neurons
