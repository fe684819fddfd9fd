#pragma once

#include "engine/compute/atomic.hpp"
#include "physics/neurons/method/plasticity.hpp"

namespace lockstep::neurons {

template <class Real>
struct Synapse {
    std::uint32_t target;
    Step delay;
    Real weight;
};

template <class Real>
LOCKSTEP_HOST_DEVICE Synapse<Real> synapse_at(const Pathway& pathway, std::int64_t index) {
    const std::uint32_t word = pathway.words[index];
    return {pathway.target_in(word), pathway.delay_of(index, word),
            pathway.weights != nullptr ? static_cast<const Real*>(pathway.weights)[index] : Real(pathway.weight)};
}

/// Adds the weight to the slot of the step in which it arrives. On a CPU each thread has targets of its own.
template <class Real>
LOCKSTEP_HOST_DEVICE void transmit(const Pathway& pathway, const Synapse<Real>& synapse, Step step) {
    const std::uint32_t slot = (std::uint32_t(step) + std::uint32_t(synapse.delay)) & pathway.slot_mask;
    auto& sum = static_cast<Quanta<Real>*>(pathway.ring)[std::int64_t(slot) * pathway.stride + synapse.target];
    const auto quanta = Quanta<Real>(maths::rint(synapse.weight * Real(pathway.quanta_per_weight)));
#ifdef __CUDA_ARCH__
    fetch_add(sum, quanta);
#else
    sum += quanta;
#endif
}

/// Takes one synapse with STDP or short-term plasticity through all of its source's spikes from number `first` on,
/// which must be done in order.
template <class Real>
LOCKSTEP_HOST_DEVICE void transmit_dynamic(const Pathway& pathway, const Dynamics& dynamics, std::int64_t index,
                                           const Recent<PreSpike<Real>>& pre, std::int32_t first, Step caught_up) {
    Synapse<Real> synapse = synapse_at<Real>(pathway, index);
    for (std::int32_t number = first; number < pre.count; ++number) {
        const PreSpike<Real> spike = pre[number];
        if (dynamics.has_stdp) {
            PlasticSynapse<Real> plastic{
                dynamics.stdp, {dynamics.post, int(synapse.target)}, synapse.delay, synapse.weight};
            if (number > 0) {
                plastic.potentiate(pre[number - 1], caught_up, Step(spike.step));
            }
            plastic.depress(Step(spike.step));
            static_cast<Real*>(pathway.weights)[index] = synapse.weight = plastic.weight;
        }
        if (pathway.ring != nullptr) {
            const Real released = dynamics.has_short_term ? spike.use * spike.resources : 1;
            transmit<Real>(pathway, {synapse.target, synapse.delay, synapse.weight * released}, Step(spike.step));
        }
    }
}

/// For each spike of an epoch, with those of a neuron together: enters those of other ranks in the histories of
/// sources.
template <class Real>
struct RememberArrivals {
    Network network;
    const Spike* spikes;
    std::int64_t count;

    LOCKSTEP_HOST_DEVICE void operator()(std::int64_t first) const {
        const int number = spikes[first].neuron();
        const Population& source = network.population_at(&Population::first, number);
        if (!spikes[first].opens_epoch() || source.own.holds(number - source.first)) {
            return;
        }
        for (std::int64_t next = first; next < count && spikes[next].neuron() == number; ++next) {
            for (int index = source.memories.first; index < source.memories.end(); ++index) {
                if (const SpikeMemory memory = network.memories[index]; !memory.is_post) {
                    remember_pre_spike<Real>(network.dynamics[memory.dynamics], number - source.first,
                                             spikes[next].step());
                }
            }
        }
    }
};

/// Brings a synapse up to `now`, for the spikes of its target that arrived since its source last fired.
template <class Real>
LOCKSTEP_HOST_DEVICE void catch_up(const Pathway& pathway, const Dynamics& dynamics, std::int64_t index,
                                   const PreSpike<Real>& last, Step caught_up, Step now) {
    const Synapse<Real> synapse = synapse_at<Real>(pathway, index);
    PlasticSynapse<Real> plastic{dynamics.stdp, {dynamics.post, int(synapse.target)}, synapse.delay, synapse.weight};
    plastic.potentiate(last, caught_up, now);
    static_cast<Real*>(pathway.weights)[index] = plastic.weight;
}

} // namespace lockstep::neurons
