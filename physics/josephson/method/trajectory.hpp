#pragma once

#include "engine/compute/atomic.hpp"
#include "engine/compute/binary_search.hpp"
#include "physics/josephson/method/block.hpp"

/// The life of a trajectory between its blocks: its start, and what each kind of experiment does at its marks.
namespace lockstep::josephson {

/// Keeps the phase within half a turn of zero, where single precision and the hardware's sine are good.
LOCKSTEP_HOST_DEVICE void wrap_phase(Lane& lane) {
    const double turns = maths::rint(lane.phase * (0.5 / maths::pi));
    lane.phase = maths::fma(-turns, 2 * maths::pi, lane.phase);
    lane.winding += turns;
}

/// The bias, the signals and the coloured noise at the lane's own step.
LOCKSTEP_HOST_DEVICE double current_of(const Lane& lane, const Work& work, Features features) {
    const Ensemble& ensemble = work.ensembles[lane.ensemble];
    std::array<double, 4> currents{maths::fma(ensemble.ramp, double(lane.step), bias_of(lane, work))};
    if (features.driven) {
        const DrawnPhases phases = draw_phases(lane, work);
        for (int index = 0; index < ensemble.signals.count; ++index) {
            add_signal(currents, work.signals[ensemble.signals.first + index], phases, work, double(lane.step), 1);
        }
        for (const double noise : lane.coloured) {
            currents[0] += noise;
        }
    }
    return currents[0];
}

template <class Real>
LOCKSTEP_HOST_DEVICE void set_force(Lane& lane, const Work& work, Features features) {
    const Junction<Real> junction = junction_in<Real>(work.ensembles[lane.ensemble].junction, features);
    lane.force = current_of(lane, work, features) - supercurrent(Real(lane.phase), junction.harmonics, features);
}

LOCKSTEP_HOST_DEVICE int ensemble_holding(std::int64_t record, const Work& work) {
    return last_where(0, work.ensemble_count,
                      [&](int ensemble) { return work.ensembles[ensemble].first_record <= record; });
}

template <class Real>
LOCKSTEP_HOST_DEVICE Lane started(std::int64_t record, const Work& work, Features features) {
    Lane lane{.record = record, .ensemble = ensemble_holding(record, work)};
    const Ensemble& ensemble = work.ensembles[lane.ensemble];
    const bool is_handed_on = features.levels && work.stage > 0;
    lane.phase = is_handed_on ? work.readings_of(lane)[walker_phase]
                              : draw_at_start(ensemble.start_phase, draw_of_phase, lane, work);
    lane.velocity = is_handed_on ? work.readings_of(lane)[walker_velocity]
                                 : draw_at_start(ensemble.start_velocity, draw_of_velocity, lane, work);
    if (!features.levels) {
        wrap_phase(lane);
    }
    for (int index = 0; features.driven && index < ensemble.noise.count; ++index) {
        const RandomValue stationary{RandomValue::Law::normal, 0, work.noise[ensemble.noise.first + index].deviation};
        lane.coloured[index] = draw_at_start(stationary, first_draw_of_noise + index, lane, work);
    }
    lane.origin = lane.whole_phase();
    if (work.task == Task::voltage_stop) {
        lane.mark = ensemble.window;
    } else if (work.task == Task::iv) {
        lane.leg = ensemble.settle > 0 ? 0 : 1;
        lane.mark = ensemble.settle > 0 ? ensemble.settle : ensemble.average;
    }
    set_force<Real>(lane, work, features);
    return lane;
}

/// Starts the queue's next trajectory that has no record yet. Returns whether there was one.
template <class Real>
LOCKSTEP_HOST_DEVICE bool refill(Lane& lane, const Work& work, Features features) {
    std::int64_t place = 0;
    do {
        place = fetch_add(work.counters->next, 1);
    } while (place < work.queue_end && work.records[place].fate() != Fate::open);
    if (place < work.queue_end) {
        lane = started<Real>(work.hand.item_at(place), work, features);
    }
    return place < work.queue_end;
}

/// The phase that the lane has gained since its last mark, over which the mean voltage is taken.
LOCKSTEP_HOST_DEVICE double gain_at_mark(Lane& lane) {
    const double gain = lane.whole_phase() - lane.origin;
    lane.origin = lane.whole_phase();
    return gain;
}

LOCKSTEP_HOST_DEVICE Fate end_window(Lane& lane, const Ensemble& ensemble) {
    const double gain = gain_at_mark(lane);
    lane.mark += ensemble.window;
    const bool stops =
        ensemble.stops_above ? maths::abs(gain) > ensemble.level_gain : maths::abs(gain) < ensemble.level_gain;
    return !stops ? Fate::open : gain >= 0 ? Fate::upper : Fate::lower;
}

LOCKSTEP_HOST_DEVICE Fate end_iv_leg(Lane& lane, const Ensemble& ensemble, const Work& work) {
    const double gain = gain_at_mark(lane);
    if (lane.leg % 2 == 1) {
        work.readings_of(lane)[lane.leg / 2] = gain;
        if (lane.leg / 2 + 1 == ensemble.currents.count) {
            return Fate::censored;
        }
    }
    const double bias_before = bias_of(lane, work);
    lane.leg += ensemble.settle > 0 ? 1 : 2;
    lane.mark += lane.leg % 2 == 0 ? ensemble.settle : ensemble.average;
    lane.force += bias_of(lane, work) - bias_before;
    return Fate::open;
}

/// The first stage of forward flux is four cycles, down into the well and up out of it. The last two are timed.
template <class Real>
LOCKSTEP_HOST_DEVICE Fate go_on_cycling(Lane& lane, bool has_stopped, const Work& work, Features features) {
    constexpr int legs = 8;
    if (has_stopped) {
        lane.phase = work.ensembles[lane.ensemble].level.minimum;
        lane.velocity = 0;
        set_force<Real>(lane, work, features);
        return Fate::open;
    }
    lane.leg += 1;
    lane.origin = lane.leg == legs / 2 ? double(lane.step) : lane.origin;
    return lane.leg == legs ? Fate::upper : Fate::open;
}

template <class Real>
LOCKSTEP_HOST_DEVICE Fate judge_walker(Lane& lane, const Block<Real>& block, const Motion<Real>& motion,
                                       const Work& work, Features features) {
    const Real energy = block.level.of(motion, block.anchor, block.junction.harmonics, features);
    const bool has_stopped = !block.limits.holds(motion.phase);
    const bool succeeds = has_stopped || energy >= block.limits.high_level;
    if (!succeeds && energy >= block.limits.low_level) {
        return Fate::open;
    }
    const Fate fate = work.stage == 0 ? go_on_cycling<Real>(lane, has_stopped, work, features)
                      : succeeds      ? Fate::upper
                                      : Fate::lower;
    if (fate != Fate::open) {
        work.readings_of(lane)[walker_phase] = lane.phase;
        work.readings_of(lane)[walker_velocity] = lane.velocity;
        work.readings_of(lane)[walker_clock] = double(lane.step) - lane.origin;
    }
    return fate;
}

template <class Real>
LOCKSTEP_HOST_DEVICE void keep_motion(Lane& lane, const Anchor<Real>& anchor, const Motion<Real>& motion) {
    lane.step += int(motion.steps);
    lane.phase += motion.phase;
    lane.velocity = double(anchor.velocity) + motion.velocity;
    lane.force = motion.force;
}

template <class Real>
LOCKSTEP_HOST_DEVICE Fate judge(Lane& lane, const Block<Real>& block, const Motion<Real>& motion, const Work& work,
                                Features features) {
    const Ensemble& ensemble = work.ensembles[lane.ensemble];
    if (!maths::is_finite(motion.phase)) {
        fetch_add(work.counters->diverged, 1);
        return Fate::censored;
    }
    if (features.levels) {
        return judge_walker(lane, block, motion, work, features);
    }
    wrap_phase(lane);
    Fate fate = Fate::open;
    if (!block.limits.holds(motion.phase)) {
        fate = motion.phase >= block.limits.upper ? Fate::upper : Fate::lower;
    } else if (features.marks && lane.step == lane.mark) {
        fate = work.task == Task::iv ? end_iv_leg(lane, ensemble, work) : end_window(lane, ensemble);
    }
    if (lane.step > ensemble.end || (lane.step == ensemble.end && fate == Fate::open)) {
        lane.step = ensemble.end; // without marks a block runs past it
        return Fate::censored;
    }
    return fate;
}

/// Takes a block's motion into its lane, and writes the record if the trajectory has ended.
template <class Real>
LOCKSTEP_HOST_DEVICE Fate end_block(Lane& lane, const Block<Real>& block, const Motion<Real>& motion, const Work& work,
                                    Features features) {
    keep_motion(lane, block.anchor, motion);
    const Fate fate = judge(lane, block, motion, work, features);
    if (fate != Fate::open) {
        // One that is drawn beyond the stop ends with its first step.
        work.records[work.hand.place_of(lane.record)] =
            Record::of(fate, features.levels ? lane.step : maths::max<std::int64_t>(lane.step, 1));
    }
    return fate;
}

} // namespace lockstep::josephson
