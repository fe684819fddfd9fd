#pragma once

#include "physics/neurons/method/block.hpp"

/// Plasticity is lazy. A spike leaves its traces in the history of its neuron, and a synapse replays its target's
/// history when its source next fires. Traces decay from the spike that last raised them, so a replay gives the same
/// bits whenever it is made.
namespace lockstep::neurons {

/// Traces are as the spike leaves them.
template <class Real>
struct PreSpike {
    Quanta<Real> step;
    Real trace;
    Real use;       ///< the u of Tsodyks and Markram
    Real resources; ///< their x, before the spike takes its share
};

template <class Real>
struct PostSpike {
    Quanta<Real> step;
    Real trace;
    Real triplet_trace;
    Real triplet_trace_before; ///< this step's rise
};

inline constexpr int numbers_per_event = 4;

/// One neuron's part of a history, whose spikes are numbered from 0.
template <class Event>
struct Recent {
    Event* events;
    std::int32_t count;
    int depth;

    LOCKSTEP_HOST_DEVICE Recent(const History& history, int neuron)
        : events(static_cast<Event*>(history.events) + std::int64_t(neuron) * history.depth),
          count(history.counts[neuron]), depth(history.depth) {}

    LOCKSTEP_HOST_DEVICE Event& operator[](std::int32_t number) const { return events[number & (depth - 1)]; }

    /// The number of the first spike that is later than `step`.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE std::int32_t first_after(Step step) const {
        std::int32_t number = count;
        while (number > maths::max(0, count - depth) && (*this)[number - 1].step > step) {
            --number;
        }
        return number;
    }
};

template <class Real>
LOCKSTEP_HOST_DEVICE Real decayed(Real trace, double rate, Quanta<Real> steps) {
    return flushed(trace * maths::portable::exp(-Real(rate) * Real(steps)));
}

template <class Real>
LOCKSTEP_HOST_DEVICE void remember_pre_spike(const Dynamics& dynamics, int neuron, Step step) {
    const Recent<PreSpike<Real>> recent(dynamics.pre, neuron);
    const ShortTerm& rule = dynamics.short_term;
    const auto base_use = Real(rule.u);
    PreSpike<Real> spike{step, 1, base_use, 1};
    if (recent.count > 0) {
        const PreSpike<Real> last = recent[recent.count - 1];
        const auto gap = step - last.step;
        spike.trace += decayed(last.trace, dynamics.stdp.pre_decay, gap);
        spike.resources += decayed(last.resources - last.resources * last.use - 1, rule.recovery, gap);
        spike.use += rule.facilitation_decay > 0 ? decayed(last.use * (1 - base_use), rule.facilitation_decay, gap) : 0;
    }
    recent[recent.count] = spike;
    dynamics.pre.counts[neuron] = recent.count + 1;
}

/// Returns whether another epoch could overwrite a spike that some synapse has yet to replay.
template <class Real>
LOCKSTEP_HOST_DEVICE bool remember_post_spike(const Dynamics& dynamics, int neuron, Step step, Step caught_up) {
    const Recent<PostSpike<Real>> recent(dynamics.post, neuron);
    PostSpike<Real> spike{step, 1, 1, 0};
    if (recent.count > 0) {
        const PostSpike<Real> last = recent[recent.count - 1];
        const Real triplet_trace = decayed(last.triplet_trace, dynamics.stdp.triplet_decay, step - last.step);
        spike.trace += decayed(last.trace, dynamics.stdp.post_decay, step - last.step);
        spike.triplet_trace += triplet_trace;
        spike.triplet_trace_before = last.step == step ? last.triplet_trace_before : triplet_trace;
    }
    recent[recent.count] = spike;
    dynamics.post.counts[neuron] = recent.count + 1;
    const std::int32_t oldest_kept = recent.count + dynamics.post.burst + 1 - recent.depth;
    return oldest_kept > 0 && recent[oldest_kept].step > caught_up - dynamics.longest_delay;
}

template <class Real>
LOCKSTEP_HOST_DEVICE Real dependence(Real share, double exponent) {
    return exponent == 0 ? 1 : exponent == 1 ? share : maths::portable::pow(share, Real(exponent));
}

/// One plastic synapse. A spike of its target reaches it one delay late, and one of its source at once.
template <class Real>
struct PlasticSynapse {
    const Stdp& rule;
    Recent<PostSpike<Real>> post;
    Step delay;
    Real weight;

    /// Applies the target's spikes that arrive after the source's `last` spike and after `caught_up`, until `now`.
    LOCKSTEP_HOST_DEVICE void potentiate(const PreSpike<Real>& last, Step caught_up, Step now) {
        const auto w_max = Real(rule.w_max);
        std::int32_t number = post.first_after(maths::max(Step(last.step), caught_up) - delay);
        for (; number < post.count && post[number].step <= now - delay; ++number) {
            const PostSpike<Real> spike = post[number];
            const Real amplitude = Real(rule.a_plus) + Real(rule.a_triplet) * spike.triplet_trace_before;
            const Real trace = decayed(last.trace, rule.pre_decay, spike.step + delay - last.step);
            set(weight + amplitude * dependence(maths::max(1 - weight / w_max, Real(0)), rule.mu_plus) * trace);
        }
    }

    /// The source fires. A spike of the target that arrives in the same step does not count.
    LOCKSTEP_HOST_DEVICE void depress(Step now) {
        if (const std::int32_t arrived = post.first_after(now - delay - 1); arrived > 0) {
            const PostSpike<Real> last = post[arrived - 1];
            const Real trace = decayed(last.trace, rule.post_decay, now - delay - last.step);
            set(weight - Real(rule.a_minus) * dependence(weight / Real(rule.w_max), rule.mu_minus) * trace);
        }
    }

private:
    LOCKSTEP_HOST_DEVICE void set(Real wanted) { weight = maths::clamp(flushed(wanted), Real(0), Real(rule.w_max)); }
};

} // namespace lockstep::neurons
