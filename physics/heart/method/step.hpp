#pragma once

#include "physics/heart/method/firing.hpp"
#include "physics/heart/method/proposing.hpp"
#include "physics/heart/method/waking.hpp"

/// The order of a step, for a team: all threads of a kernel, or of an OpenMP region. Every member runs this code.
///
/// `each` shares out a loop, and `meet` waits for all members. `append` adds a voxel to a list by the meeting that
/// names it, and `count` adds to a shared number by the end of the window. `tidy` may put the waiting voxels in a
/// better order. Each member has its `tally` and its `times`.
namespace lockstep::heart {

/// What the leader changes between the first two phases, when no other member reads it.
LOCKSTEP_HOST_DEVICE void turn_page(const Heart& heart, const Agenda& old, int next_pulse, double step_end) {
    Clock& clock = *heart.clock;
    clock.agenda.waiting = 0;
    clock.agenda.fired = 0;
    if (next_pulse != old.next_pulse) {
        clock.agenda.next_pulse = next_pulse;
        clock.agenda.pulse_time = heart.pulses[next_pulse].time;
    }
    if (old.pace_time < step_end) {
        clock.agenda.pace_time = clock.next_pace_time;
        clock.next_pace_time = never;
    }
}

template <class Real, class Team>
LOCKSTEP_HOST_DEVICE void take_step(Team& team, const Heart& heart, const Fans<Real>& fans, const Window& window,
                                    const Agenda& agenda, Interval step) {
    Clock& clock = *heart.clock;
    const int next_pulse = Waking(team, heart, agenda, step).run();

    const int waiting = agenda.waiting + clock.woken;
    if (team.is_leader()) {
        turn_page(heart, agenda, next_pulse, step.until);
    }
    team.tidy(heart, waiting);
    team.each(waiting, [&](std::int64_t slot) {
        heart.proposals[slot] = propose(heart, fans, team.times(), heart.waiting[slot], step.until);
    });
    team.meet();

    if (team.is_leader()) {
        clock.woken = 0;
        if (agenda.exit_time < step.until || clock.has_node_fired != 0) {
            conduct(heart, step.until);
        }
    }
    const List still_waiting{heart.waiting, &clock.agenda.waiting, 0};
    const List fired{heart.fired, &clock.agenda.fired, 1};
    team.each(waiting, [&](std::int64_t slot) {
        if (const Proposal proposal = heart.proposals[slot]; proposal.time >= step.until) {
            team.append(still_waiting, proposal.voxel);
            heart.timings[proposal.voxel].due = proposal.time;
            heart.fronts[proposal.voxel].slowness = proposal.slowness;
        } else {
            team.append(fired, proposal.voxel);
            fire(team, heart, window, proposal);
        }
    });
    team.meet(still_waiting, fired);
}

/// Returns the step at which it stopped: the window's end, or the first that this team is not suited to.
template <class Real, class Team>
LOCKSTEP_HOST_DEVICE std::int64_t take_steps(Team& team, const Heart& heart, const Fans<Real>& fans,
                                             const Window& window, std::int64_t step) {
    for (; step < window.end; ++step) {
        const Agenda agenda = heart.clock->agenda;
        if (agenda.waiting == 0 && agenda.fired == 0) {
            // To the step before the next event, so that rounding cannot pass over it.
            const double idle_until =
                maths::min(agenda.pulse_time, agenda.pace_time, agenda.exit_time) / heart.step - 1;
            if (idle_until >= double(window.end)) {
                return window.end;
            }
            step = maths::max(step, std::int64_t(idle_until));
        }
        const Interval times{double(step) * heart.step, double(step + 1) * heart.step};
        if (!team.is_suited_to(agenda, times)) {
            break;
        }
        take_step(team, heart, fans, window, agenda, times);
    }
    return step;
}

} // namespace lockstep::heart
