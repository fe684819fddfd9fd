#pragma once

#include "physics/beams/method/tracking.hpp"

/// The last stage: the kicks that one bunch will get in the next turn.
namespace lockstep::beams {

/// Neighbouring nodes whose forces are found together, so that they share what they read. With an odd number, a warp's
/// reads fall on different banks.
inline constexpr int node_group = 3;

/// The wake of the bunch itself at a group of nodes. For each, eight sums run side by side.
LOCKSTEP_HOST_DEVICE std::array<double, node_group> own_forces(const Machine& machine, int bunch, int part, int node) {
    const double* deposit = machine.deposit + machine.deposit_at(bunch, deposit_for(part));
    const double* kernel = machine.kernels + (2 * part + 1) * machine.row - 1 - node;
    std::array<std::array<double, 8>, node_group> sums{};
    const int sources = machine.acts_ahead ? machine.nodes : node + node_group;
    for (int first = 0; first < sources; first += 8) {
        LOCKSTEP_UNROLL
        for (int next = 0; next < node_group; ++next) {
            LOCKSTEP_UNROLL
            for (int lane = 0; lane < 8; ++lane) {
                sums[next][lane] = maths::fma(deposit[first + lane], kernel[first + lane - next], sums[next][lane]);
            }
        }
    }
    std::array<double, node_group> forces{};
    LOCKSTEP_UNROLL
    for (int next = 0; next < node_group; ++next) {
        const auto& sum = sums[next];
        forces[next] = ((sum[0] + sum[4]) + (sum[1] + sum[5])) + ((sum[2] + sum[6]) + (sum[3] + sum[7]));
    }
    return forces;
}

/// The kick from a wake table of one bunch, in this turn or an earlier one.
LOCKSTEP_HOST_DEVICE double table_force(const Machine& machine, int bunch, int part, int turns_back, int other) {
    const std::int64_t reach = std::int64_t(machine.memory) * machine.buckets;
    const std::int64_t apart =
        std::int64_t(turns_back) * machine.buckets + machine.bucket_numbers[bunch] - machine.bucket_numbers[other];
    if (apart <= 0 || apart > reach) {
        return 0;
    }
    const Pickup& source = machine.pickup(turns_back, other);
    const int kind = deposit_for(part);
    return machine.table_kicks[part * (reach + 1) + apart] * source.charge *
           (kind == 0 ? 1 : source.position[kind - 1]);
}

LOCKSTEP_HOST_DEVICE double feedback_kick(const Machine& machine, const Feedback& feedback, int bunch) {
    double kick = feedback.gain * machine.latest[bunch].mean[2 * feedback.plane + 1];
    for (int tap = 0; tap < feedback.tap_count; ++tap) {
        kick += feedback.taps[tap] * machine.pickup(feedback.delay + tap, bunch).position[feedback.plane];
    }
    return maths::clamp(kick, -feedback.limit, feedback.limit);
}

/// A power of two with which a value of up to this size stays within `unit`, and fills at least half of it. `unit` is a
/// power of two as well, so the exponents are subtracted.
LOCKSTEP_HOST_DEVICE double scale_for(double greatest, double unit) {
    constexpr std::uint64_t exponent_bits = 0x7ffULL << 52;
    const std::uint64_t exponent = std::bit_cast<std::uint64_t>(maths::clamp(greatest, 1e-20, 1e20)) & exponent_bits;
    return std::bit_cast<double>(std::bit_cast<std::uint64_t>(unit) + std::bit_cast<std::uint64_t>(0.5) - exponent);
}

/// The centroid of a transverse plane as a turn will about leave it.
LOCKSTEP_HOST_DEVICE void plan_origin(const Machine& machine, int bunch, int plane) {
    double position = machine.latest[bunch].mean[2 * plane];
    double momentum = machine.latest[bunch].mean[2 * plane + 1];
    Rotation(machine.optics.tune[plane]).turn(position, momentum);
    machine.plans[bunch].origin[2 * plane] = position;
    machine.plans[bunch].origin[2 * plane + 1] = momentum;
}

LOCKSTEP_HOST_DEVICE void plan_grid_and_feedback(const Machine& machine, int bunch) {
    BunchPlan& plan = machine.plans[bunch];
    const double tau = machine.latest[bunch].mean[axis::tau];
    plan.origin[axis::tau] = tau;
    plan.origin[axis::delta] = machine.latest[bunch].mean[axis::delta];
    plan.deposit_centre = machine.spacing * maths::rint(tau * machine.optics.nodes_per_second);
    plan.feedback = {};
    for (int index = 0; index < machine.feedback_count; ++index) {
        plan.feedback[machine.feedback[index].plane] += feedback_kick(machine, machine.feedback[index], bunch);
    }
}

LOCKSTEP_HOST_DEVICE void end_turn(Clock& clock) {
    clock.done = clock.turn;
    clock.is_idle = clock.turn >= clock.last || clock.is_lost || clock.has_diverged;
}

/// No amplitude can pass the greatest that there is, plus the greatest kicks. So the deposit cannot overflow.
template <class Real, class Crew>
LOCKSTEP_HOST_DEVICE void scale_deposits(const Crew& crew, const Machine& machine, int bunch) {
    BunchPlan& plan = machine.plans[bunch];
    const auto greatest_wake = [&](int plane, int node) {
        return maths::abs(machine.force<Real>(bunch, component::dipole_x + plane)[node]) +
               plan.amplitude[plane] * maths::abs(machine.force<Real>(bunch, component::quadrupole_x + plane)[node]);
    };
    crew.combine_each(
        machine.is_deposited(1) || machine.is_deposited(2) ? 2 : 0, [&](int) { return machine.nodes; }, greatest_wake,
        [](int, double a, double b) { return maths::max(a, b); },
        [&](int plane, double wake) {
            const double kicks =
                wake + maths::abs(plan.feedback[plane]) + greatest_triangular * machine.optics.noise[plane];
            plan.scale[1 + plane] = scale_for(plan.amplitude[plane] + kicks, machine.unit);
        });
}

/// Turns each phasor into its kick at the centre of the bunch, and sums those that are the same along it.
template <class Crew>
LOCKSTEP_HOST_DEVICE void gather_earlier_bunches(const Crew& crew, const Machine& machine, int bunch) {
    BunchPlan& plan = machine.plans[bunch];
    Complex* arriving = machine.arriving + std::int64_t(bunch) * machine.pole_count;
    const auto make_kick = [&](int index) {
        const Pole& pole = machine.poles[index];
        const Complex kick = pole.kick * arriving[index];
        arriving[index] =
            index < machine.pole_ranges[pole.component].first_rigid ? kick * (plan.kick_centre * pole.s).exp() : kick;
    };
    crew.each(machine.pole_count, make_kick);
    const auto rigid = [&](int part) { return machine.pole_ranges[part].end - machine.pole_ranges[part].first_rigid; };
    const int remembered = machine.memory > 0 ? (machine.memory + 1) * machine.bunches : 0;
    const auto term = [&](int item, int job) {
        const int part = component::dipole_x + item;
        const int past = job - rigid(part);
        return past < 0 ? arriving[machine.pole_ranges[part].first_rigid + job].re
                        : table_force(machine, bunch, part, past / machine.bunches, past % machine.bunches);
    };
    crew.combine_each(
        component::count - component::dipole_x,
        [&](int item) {
            return machine.acts[component::dipole_x + item] ? rigid(component::dipole_x + item) + remembered : 0;
        },
        term, [](int, double a, double b) { return a + b; },
        [&](int item, double sum) { plan.rigid[component::dipole_x + item] = sum; });
}

template <class Real>
LOCKSTEP_HOST_DEVICE void set_group_of_forces(const Machine& machine, int bunch, int part, int group) {
    const Complex* arriving = machine.arriving + std::int64_t(bunch) * machine.pole_count;
    const int first = maths::min(node_group * group, machine.row - node_group);
    std::array<double, node_group> forces = own_forces(machine, bunch, part, first);
    for (int pole = machine.pole_ranges[part].first; pole < machine.pole_ranges[part].first_rigid; ++pole) {
        const Complex* factors = machine.node_factors + machine.poles[pole].factors * machine.row + first;
        LOCKSTEP_UNROLL
        for (int next = 0; next < node_group; ++next) {
            forces[next] += (arriving[pole] * factors[next]).re;
        }
    }
    const double rigid = machine.plans[bunch].rigid[part];
    Real* stored = machine.force<Real>(bunch, part);
    LOCKSTEP_UNROLL
    for (int next = 0; next < node_group; ++next) {
        if (const int node = first + next; node >= node_group * group && node < machine.nodes) {
            stored[node] = Real(forces[next] + rigid);
        }
    }
}

template <class Real, class Crew>
LOCKSTEP_HOST_DEVICE void set_forces(const Crew& crew, const Machine& machine, int bunch) {
    gather_earlier_bunches(crew, machine, bunch);
    const int groups = maths::parts_to_cover(machine.nodes, node_group);
    const auto set_group = [&](int job) {
        if (const int part = job / groups; machine.acts[part]) {
            set_group_of_forces<Real>(machine, bunch, part, job % groups);
        }
    };
    const auto plan_next_turn = [&] {
        plan_origin(machine, bunch, 0);
        plan_origin(machine, bunch, 1);
        plan_grid_and_feedback(machine, bunch);
        if (bunch == machine.first_own) {
            end_turn(*machine.clock);
        }
    };
    crew.each(component::count * groups, set_group, plan_next_turn);
    scale_deposits<Real>(crew, machine, bunch);
    if (const std::int64_t slot = machine.clock->sample_slot; bunch == 0 && slot >= 0) {
        double* profile = machine.sampled_profiles + slot * machine.profile_length();
        crew.each(machine.profile_length(), [&](int job) {
            profile[job] = job == 0 ? machine.plans[0].kick_centre
                           : job <= machine.nodes
                               ? machine.deposit[job - 1]
                               : machine.force<Real>(0, component::longitudinal)[job - 1 - machine.nodes];
        });
    }
}

} // namespace lockstep::beams
