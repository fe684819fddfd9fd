#pragma once

#include "physics/neurons/setup/wiring/wiring.hpp"

namespace lockstep::neurons {

/// A probe's variable, as the host finds it.
struct ProbedVariable {
    int population = 0;
    Probe probe;
    double per_unit = 1;
    int column = 0; ///< among a step's samples
};

/// A network on a back end, with the host's copies of its tables.
struct Assembly {
    Network network;
    std::vector<Population> populations;
    std::vector<Receptor> receptors;
    std::vector<Wired> pathways; ///< in the order of the set-up
    std::vector<Dynamics> dynamics;
    std::vector<ProbedVariable> probed; ///< in the order of the series
    std::int64_t most_spikes_in_epoch = 0;
    std::vector<std::string> warnings;
};

/// Wires the network, and puts it on the back end in its state at the start.
Assembly assemble(const Setup& setup, Stepper& stepper);

} // namespace lockstep::neurons
