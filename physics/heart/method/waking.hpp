#pragma once

#include "engine/compute/atomic.hpp"
#include "physics/heart/method/heart.hpp"

/// The first phase of a step: events and the voxels that have just fired make others wait. They only lower times and
/// set bits, so their order does not matter.
namespace lockstep::heart {

template <class Team>
class Waking {
public:
    LOCKSTEP_HOST_DEVICE Waking(Team& team, const Heart& heart, const Agenda& agenda, Interval step)
        : team_(team), heart_(heart), agenda_(agenda),
          step_(step), woken_{heart.waiting + agenda.waiting, &heart.clock->woken} {}

    /// Returns the next pulse that is still to come.
    LOCKSTEP_HOST_DEVICE int run() {
        constexpr int rows = 9;
        team_.each(std::int64_t(agenda_.fired) * rows,
                   [&](std::int64_t job) { wake_row(heart_.fired[job / rows], int(job % rows)); });
        if (agenda_.pace_time < step_.until) {
            team_.each(heart_.pacemaker_count, [&](std::int64_t job) { pace(heart_.pacemakers[job]); });
        }
        if (agenda_.exit_time < step_.until && team_.is_leader()) {
            leave_paths();
        }
        int pulse = agenda_.next_pulse;
        double next_time = agenda_.pulse_time;
        while (next_time < step_.until) {
            give_pulse(pulse);
            next_time = heart_.pulses[++pulse].time;
        }
        team_.meet(woken_);
        return pulse;
    }

private:
    /// Three neighbours along x. A front that meets refractory tissue dies there. Each loop asks for all three before
    /// the next needs the first.
    LOCKSTEP_HOST_DEVICE void wake_row(int voxel, int row) {
        const Links links = heart_.links[voxel];
        const double time = heart_.timings[voxel].fired;
        const auto others = voxels_along(heart_.index, links.cell + heart_.grid.offset(step_to(3 * row + 1)));
        std::array<double, 3> ready{never, never, never};
        LOCKSTEP_UNROLL
        for (int place = 0; place < 3; ++place) {
            if (has_bit(links.bits, 3 * row + place)) {
                ready[place] = heart_.timings[others[place]].ready;
            }
        }
        std::array<bool, 3> wakes{};
        LOCKSTEP_UNROLL
        for (int place = 0; place < 3; ++place) {
            wakes[place] = is_excitable(heart_, others[place], ready[place], time);
        }
        std::array<std::uint32_t, 3> live_before{1, 1, 1};
        LOCKSTEP_UNROLL
        for (int place = 0; place < 3; ++place) {
            if (wakes[place]) {
                live_before[place] =
                    fetch_or(heart_.fronts[others[place]].live, 1U << (neighbours - 1 - 3 * row - place));
            }
        }
        LOCKSTEP_UNROLL
        for (int place = 0; place < 3; ++place) {
            if (live_before[place] == 0) {
                team_.append(woken_, others[place]);
            }
        }
    }

    /// Returns whether the voxel was excitable.
    LOCKSTEP_HOST_DEVICE bool stimulate(int voxel, double time) {
        if (!is_excitable(heart_, voxel, heart_.timings[voxel].ready, time)) {
            return false;
        }
        if (fetch_min(heart_.timings[voxel].due, time) >= time) {
            heart_.fronts[voxel].slowness = {};
            if (fetch_or(heart_.fronts[voxel].live, 1U << Front::hit) == 0) {
                team_.append(woken_, voxel);
            }
        }
        return true;
    }

    LOCKSTEP_HOST_DEVICE void give_pulse(int number) {
        const Pulse pulse = heart_.pulses[number];
        bool captures = false;
        team_.each(pulse.count, [&](std::int64_t job) { captures |= stimulate(pulse.voxels[job], pulse.time); });
        if (captures) {
            fetch_or(heart_.captures[number], 1);
        }
    }

    /// A pacemaker tries once in each cycle since it last fired.
    LOCKSTEP_HOST_DEVICE void pace(int voxel) {
        const Tissue& tissue = heart_.tissues[heart_.cells[voxel].tissue];
        const double fired = heart_.timings[voxel].fired;
        const double first = fired < 0 ? tissue.first_pace : fired + tissue.cycle_length;
        double cycles = maths::max(0.0, maths::floor((step_.from - first) / tissue.cycle_length));
        const auto attempt = [&] { return first + cycles * tissue.cycle_length; };
        cycles += attempt() < step_.from ? 1 : 0;
        if (attempt() < step_.until) {
            stimulate(voxel, attempt());
            ++cycles;
        }
        fetch_min(heart_.clock->next_pace_time, attempt());
    }

    LOCKSTEP_HOST_DEVICE void leave_paths() {
        for (int path = 0; path < heart_.path_count; ++path) {
            Passage& passage = heart_.passages[path];
            if (passage.is_under_way != 0 && passage.exit < step_.until && heart_.nodes[passage.node] >= 0) {
                stimulate(heart_.nodes[passage.node], passage.exit);
                passage.is_under_way = 0;
            }
        }
    }

    Team& team_;
    const Heart& heart_;
    const Agenda& agenda_;
    Interval step_;
    List woken_;
};

} // namespace lockstep::heart
