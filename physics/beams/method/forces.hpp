#pragma once

#include "physics/beams/method/tracking.hpp"

/// The last stage: the kicks that one bunch will get in the next turn.
namespace lockstep::beams {

/// The wake of the bunch itself at one node. Eight sums run side by side.
LOCKSTEP_HOST_DEVICE double own_force(const Machine& machine, int bunch, int part, int node) {
    const double* deposit = machine.deposit + machine.deposit_at(bunch, deposit_for(part));
    const double* kernel = machine.kernels + (2 * part + 1) * machine.row - 1 - node;
    std::array<double, 8> sums{};
    const int sources = machine.acts_ahead ? machine.nodes : node + 1;
    for (int first = 0; first < sources; first += 8) {
        LOCKSTEP_UNROLL
        for (int lane = 0; lane < 8; ++lane) {
            sums[lane] = maths::fma(deposit[first + lane], kernel[first + lane], sums[lane]);
        }
    }
    return ((sums[0] + sums[4]) + (sums[1] + sums[5])) + ((sums[2] + sums[6]) + (sums[3] + sums[7]));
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

/// The greatest power of two with which a value of up to this size stays within `unit`.
LOCKSTEP_HOST_DEVICE double scale_for(double greatest, double unit) {
    constexpr std::uint64_t exponent_bits = 0x7ffULL << 52;
    return std::bit_cast<double>(std::bit_cast<std::uint64_t>(unit / maths::clamp(greatest, 1e-20, 1e20)) &
                                 exponent_bits);
}

/// The centroid as a turn will about leave it, and the feedback.
LOCKSTEP_HOST_DEVICE void plan_next_turn(const Machine& machine, int bunch) {
    BunchPlan& plan = machine.plans[bunch];
    std::array<double, axis::count> origin = machine.latest[bunch].mean;
    rotate(origin[axis::x], origin[axis::px], machine.optics.tune[0]);
    rotate(origin[axis::y], origin[axis::py], machine.optics.tune[1]);
    plan.origin = origin;
    plan.deposit_centre = machine.spacing * maths::rint(origin[axis::tau] * machine.optics.nodes_per_second);
    plan.feedback = {};
    for (int index = 0; index < machine.feedback_count; ++index) {
        plan.feedback[machine.feedback[index].plane] += feedback_kick(machine, machine.feedback[index], bunch);
    }
}

/// No amplitude can pass the greatest that there is, plus the greatest kicks. So the deposit cannot overflow.
template <class Real, class Crew>
LOCKSTEP_HOST_DEVICE void scale_deposit(const Crew& crew, const Machine& machine, int bunch, int plane) {
    BunchPlan& plan = machine.plans[bunch];
    const Real* dipole = machine.force<Real>(bunch, component::dipole_x + plane);
    const Real* quadrupole = machine.force<Real>(bunch, component::quadrupole_x + plane);
    const double amplitude = plan.amplitude[plane];
    const double wake = crew.combine(
        machine.nodes, [&](int node) { return maths::abs(dipole[node]) + amplitude * maths::abs(quadrupole[node]); },
        [](double a, double b) { return maths::max(a, b); });
    crew.each(1, [&](int) {
        const double kicks =
            wake + maths::abs(plan.feedback[plane]) + greatest_triangular * machine.optics.noise[plane];
        plan.scale[1 + plane] = scale_for(amplitude + kicks, machine.unit);
    });
}

/// Turns each phasor into its kick at the centre of the bunch, and sums those that are the same along it.
template <class Crew>
LOCKSTEP_HOST_DEVICE void gather_earlier_bunches(const Crew& crew, const Machine& machine, int bunch) {
    BunchPlan& plan = machine.plans[bunch];
    Complex* arriving = machine.arriving + std::int64_t(bunch) * machine.pole_count;
    constexpr int first_pole = 32; // a warp of its own plans the next turn
    crew.each(first_pole + machine.pole_count, [&](int job) {
        if (job == 0) {
            plan_next_turn(machine, bunch);
        } else if (const int index = job - first_pole; index >= 0) {
            const Pole& pole = machine.poles[index];
            const Complex kick = pole.kick * arriving[index];
            arriving[index] = index < machine.pole_ranges[pole.component].first_rigid
                                  ? kick * (plan.kick_centre * pole.s).exp()
                                  : kick;
        }
    });
    for (int part = component::dipole_x; part < component::count; ++part) {
        const PoleRange poles = machine.pole_ranges[part];
        const int rigid = poles.end - poles.first_rigid;
        const int remembered = machine.memory > 0 ? (machine.memory + 1) * machine.bunches : 0;
        if (machine.acts[part] && rigid + remembered > 0) {
            const auto term = [&](int job) {
                return job < rigid ? arriving[poles.first_rigid + job].re
                                   : table_force(machine, bunch, part, (job - rigid) / machine.bunches,
                                                 (job - rigid) % machine.bunches);
            };
            const double sum = crew.combine(rigid + remembered, term, [](double a, double b) { return a + b; });
            crew.each(1, [&](int) { plan.rigid[part] = sum; });
        }
    }
}

LOCKSTEP_HOST_DEVICE double force_at(const Machine& machine, int bunch, int part, int node) {
    const Complex* arriving = machine.arriving + std::int64_t(bunch) * machine.pole_count;
    double force = own_force(machine, bunch, part, node) + machine.plans[bunch].rigid[part];
    for (int pole = machine.pole_ranges[part].first; pole < machine.pole_ranges[part].first_rigid; ++pole) {
        force += (arriving[pole] * machine.node_factors[machine.poles[pole].factors * machine.row + node]).re;
    }
    return force;
}

template <class Real, class Crew>
LOCKSTEP_HOST_DEVICE void set_forces(const Crew& crew, const Machine& machine, int bunch) {
    gather_earlier_bunches(crew, machine, bunch);
    crew.each(component::count * machine.nodes, [&](int job) {
        if (const int part = job / machine.nodes; machine.acts[part]) {
            machine.force<Real>(bunch, part)[job % machine.nodes] =
                Real(force_at(machine, bunch, part, job % machine.nodes));
        }
    });
    for (int plane = 0; plane < 2; ++plane) {
        if (machine.is_deposited(1 + plane)) {
            scale_deposit<Real>(crew, machine, bunch, plane);
        }
    }
    if (bunch != 0) {
        return;
    }
    if (const std::int64_t slot = machine.clock->sample_slot; slot >= 0) {
        double* profile = machine.sampled_profiles + slot * machine.profile_length();
        crew.each(machine.profile_length(), [&](int job) {
            profile[job] = job == 0 ? machine.plans[0].kick_centre
                           : job <= machine.nodes
                               ? machine.deposit[job - 1]
                               : machine.force<Real>(0, component::longitudinal)[job - 1 - machine.nodes];
        });
    }
    crew.each(1, [&](int) {
        Clock& clock = *machine.clock;
        clock.done = clock.turn;
        clock.is_idle = clock.turn >= clock.last || clock.is_lost || clock.has_diverged;
    });
}

} // namespace lockstep::beams
