#pragma once

#include "engine/compute/atomic.hpp"
#include "physics/heart/method/heart.hpp"

/// The last phase of a step: a voxel whose time has come fires.
namespace lockstep::heart {

/// The count that a change at `time` goes into: that of the first sample which is not before it.
LOCKSTEP_HOST_DEVICE int& depolarised_at(const Heart& heart, const Window& window, double time) {
    const auto sample = std::int64_t(std::ceil((time - time_rounding) / heart.sample_interval));
    return heart.depolarised[maths::max(sample, window.next_sample) & heart.depolarised_mask];
}

LOCKSTEP_HOST_DEVICE void note_probe_firing(const Heart& heart, int voxel, ProbeFiring firing) {
    for (; firing.probe < heart.probe_count; ++firing.probe) {
        if (heart.probes[firing.probe] == voxel) {
            heart.probe_log[fetch_add(heart.clock->probe_firings, 1)] = firing;
        }
    }
}

template <class Team>
LOCKSTEP_HOST_DEVICE void fire(Team& team, const Heart& heart, const Window& window, const Proposal& firing) {
    const int voxel = firing.voxel;
    const double time = firing.time;
    const Timing before = heart.timings[voxel];
    const bool is_watched = has_bit(heart.links[voxel].bits, Links::watched);
    const Tissue& tissue = heart.tissues[heart.cells[voxel].tissue];
    Past past = heart.pasts[voxel];

    const double di = maths::min(time - before.fired - past.apd, longest_di);
    const double restituted = heart.apd_scales[voxel] * tissue.apd.at(di);
    const double apd = past.count == 0 ? restituted : maths::fma(tissue.memory, past.apd - restituted, restituted);
    const bool is_reentered = firing.origin == before.origin;
    Tally& tally = team.tally();
    ++tally.firings;
    tally.beats[tissue.chamber].add({time, time, time + apd});
    tally.reentry_onset = maths::min(tally.reentry_onset, is_reentered ? time : never);

    past.apd_before = float(past.apd);
    past.apd = apd;
    past.fired_before = before.fired;
    past.first_fired = maths::min(past.first_fired, time);
    ++past.count;
    past.is_reentered = is_reentered ? 1 : 0;
    past.was_ever_reentered |= past.is_reentered;
    const double next_pace = time + tissue.cycle_length;
    heart.timings[voxel] = {time, never, time + apd + tissue.min_di, firing.origin};
    heart.pasts[voxel] = past;
    heart.fronts[voxel] = {firing.slowness, 0};

    team.count(depolarised_at(heart, window, time), 1);
    team.count(depolarised_at(heart, window, time + apd), -1);
    if (next_pace < never) {
        fetch_min(heart.clock->agenda.pace_time, next_pace);
    }
    if (is_watched) {
        note_probe_firing(heart, voxel, {time, apd, di, 0});
    }
}

/// Adds one member's tally to that of its team.
LOCKSTEP_HOST_DEVICE void hand_in(const Tally& own, Tally& shared) {
    const auto raise = [](double& time, double value) {
        raise_to(reinterpret_cast<std::uint64_t&>(time), std::bit_cast<std::uint64_t>(value));
    };
    if (own.firings == 0) {
        return;
    }
    for (int part = 0; part < chamber::count; ++part) {
        fetch_min(shared.beats[part].start, own.beats[part].start);
        raise(shared.beats[part].end, own.beats[part].end);
        raise(shared.beats[part].repolarised, own.beats[part].repolarised);
    }
    fetch_min(shared.reentry_onset, own.reentry_onset);
    fetch_add(shared.firings, own.firings);
}

} // namespace lockstep::heart
