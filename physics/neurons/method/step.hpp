#pragma once

#include "engine/compute/binary_search.hpp"
#include "physics/neurons/method/custom.hpp"
#include "physics/neurons/method/hodgkin_huxley.hpp"
#include "physics/neurons/method/plasticity.hpp"
#include "physics/neurons/method/receptors.hpp"
#include "physics/neurons/method/sources.hpp"

/// One epoch of a block of neurons. A back end's `Outbox` takes what comes of it: `spike`, `fault` for a state that is
/// not finite, and `history_is_full`.
namespace lockstep::neurons {

template <class Block>
LOCKSTEP_HOST_DEVICE void advance_membranes(const Block& block, const Drive<Block>& drive, Step step,
                                            Firing<Block>& fired) {
    const Population& cells = block.population;
    if constexpr (Block::has(feature::adex)) {
        if (cells.model == Model::adex) {
            return advance_adex(block, drive, fired);
        }
    }
    if constexpr (Block::has(feature::izhikevich)) {
        if (cells.model == Model::izhikevich) {
            return cells.by_runge_kutta ? advance_izhikevich<true>(block, drive, fired)
                                        : advance_izhikevich<false>(block, drive, fired);
        }
    }
    if constexpr (Block::has(feature::hodgkin_huxley)) {
        if (cells.model == Model::hodgkin_huxley) {
            return cells.traub_kinetics ? advance_hodgkin_huxley<true>(block, drive, fired)
                                        : advance_hodgkin_huxley<false>(block, drive, fired);
        }
    }
    if constexpr (Block::has(feature::custom)) {
        if (cells.model == Model::custom) {
            return advance_custom(block, drive, step, fired);
        }
    }
    cells.has_conductance ? advance_lif<true>(block, drive, fired) : advance_lif<false>(block, drive, fired);
}

template <class Block>
LOCKSTEP_HOST_DEVICE void advance_neurons(const Block& block, Step step, Firing<Block>& fired) {
    const Population& cells = block.population;
    if (cells.model == Model::spike_source) {
        return play_trains(block, step, fired);
    }
    if (cells.model == Model::poisson_source) {
        return toss_for_spikes(block, step, fired);
    }
    Drive<Block> drive;
    const auto* i_e = block[cell::i_e];
    block.each([&](int lane) {
        drive.current[lane] = i_e[lane];
        drive.conductance[lane] = 0;
        drive.jump[lane] = 0;
    });
    add_currents(block, step, drive);
    for (int index = cells.receptors.first; index < cells.receptors.end(); ++index) {
        advance_receptor(block, block.network.receptors[index], step, drive);
    }
    advance_membranes(block, drive, step, fired);
}

LOCKSTEP_HOST_DEVICE Tally with_spike(Tally tally, Step step, Step analysis_from) {
    if (step > analysis_from) {
        const bool is_first = tally.analysed_count++ == 0;
        tally.analysed_first = is_first ? step : tally.analysed_first;
        tally.sum_of_squared_intervals += is_first ? 0 : maths::square(std::int64_t(step - tally.last));
    }
    tally.first = tally.count++ == 0 ? step : tally.first;
    tally.last = step;
    tally.sum_of_steps += std::uint32_t(step);
    return tally;
}

struct Epoch {
    Step first;
    Step last;
};

template <class Block, class Outbox>
LOCKSTEP_HOST_DEVICE void fire(const Block& block, int neuron, Step step, Epoch epoch, Step caught_up, Outbox& outbox) {
    using Real = typename Block::Real;
    const Population& cells = block.population;
    const Tally tally = cells.tallies[neuron];
    outbox.spike(Spike::of(step, cells.first + neuron, tally.last < epoch.first));
    cells.tallies[neuron] = with_spike(tally, step, block.network.analysis_from);
    if constexpr (Block::has(feature::dynamic_synapses)) {
        for (int index = cells.memories.first; index < cells.memories.end(); ++index) {
            const SpikeMemory memory = block.network.memories[index];
            const Dynamics& dynamics = block.network.dynamics[memory.dynamics];
            if (!memory.is_post) {
                remember_pre_spike<Real>(dynamics, neuron, step);
            } else if (remember_post_spike<Real>(dynamics, neuron, step, caught_up)) {
                outbox.history_is_full();
            }
        }
    }
}

/// The probes on the neurons of a block.
template <class Block>
LOCKSTEP_HOST_DEVICE Part probes_of(const Block& block) {
    const Part all = block.population.probes;
    const auto first_from = [&](int neuron) {
        return first_where(all.first, all.end(),
                           [&](int probe) { return block.network.probes[probe].neuron >= neuron; });
    };
    const int first = first_from(block.first);
    return {first, first_from(block.first + block.count) - first};
}

template <class Block, class Outbox>
LOCKSTEP_HOST_DEVICE void advance_block(const Block& block, const Batch& batch, Epoch epoch, Outbox& outbox) {
    const Part probes = probes_of(block);
    for (Step step = epoch.first; step <= epoch.last; ++step) {
        Firing<Block> fired;
        advance_neurons(block, step, fired);
        const bool any_fired = block.greatest([&](int lane) { return fired[lane]; }) > 0;
        for (int lane = 0; any_fired && lane < block.count; ++lane) {
            if (fired[lane] == diverged) {
                outbox.fault(Spike::of(step, block.population.first + block.first + lane));
            }
            for (std::int32_t spike = 0; spike < fired[lane]; ++spike) {
                fire(block, block.first + lane, step, epoch, batch.caught_up, outbox);
            }
        }
        for (int index = probes.first; index < probes.end(); ++index) {
            const Probe probe = block.network.probes[index];
            const std::int64_t place = std::int64_t(step - batch.first) * block.network.probe_count + index;
            static_cast<typename Block::Real*>(batch.samples)[place] =
                block.state(probe.row)[probe.neuron - block.first];
        }
    }
}

} // namespace lockstep::neurons
