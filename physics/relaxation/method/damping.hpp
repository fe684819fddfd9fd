#pragma once

#include "physics/relaxation/method/pass.hpp"

/// Kinetic damping: the motion is stopped whenever its energy has peaked. It is written once for a team, which is an
/// OpenMP region or one cooperative kernel. All its members take the same decisions from the same sums. A team has:
/// - `run(pass)`, which goes over all tiles and stores the sums of the nodes;
/// - `each_node(count, body)`, and `each_sum(count, body)` for a body that calls `same_sum`;
/// - `each_sum_for_all(count, body)`, the same, after which every member sees what was stored;
/// - `meet()`, after which each member sees what the others wrote, or its halves `arrive()` and `wait_for_others()`;
/// - `is_leader()`.
namespace lockstep::relaxation {

inline constexpr int iterations_between_checks = 16;

enum class Outcome : std::int32_t { moving, balanced, at_rounding, not_finite };

/// Where a solve stands.
struct Motion {
    std::int64_t iterations = 0;
    int age = 0;  ///< the iterations since it was last stopped, less a multiple of those between checks
    int copy = 0; ///< that holds the state
    int samples = 0;
    Outcome outcome = Outcome::moving;
};

/// The room that so many sums need, with their own sums behind them.
inline int room_for_sums(int count) {
    return count + count / 128 + 8;
}

inline constexpr int fold = 256;

/// Whether each member can add so many sums up by itself, with no meeting.
LOCKSTEP_HOST_DEVICE bool are_few(int sums) {
    return sums <= 2 * fold;
}

/// Many sums are first folded into fewer. The team has met since they were stored.
template <class Team, class T>
LOCKSTEP_HOST_DEVICE T total_of(Team& team, T* sums, int count) {
    constexpr int at_once = sizeof(T) == sizeof(double) ? 16 : 4;
    for (; !are_few(count); team.meet()) {
        T* const folded = sums + count;
        team.each_sum(maths::parts_to_cover(count, fold), [&](int part) {
            const T sum = same_sum<at_once>(maths::min(fold, count - part * fold),
                                            [&](int index) { return sums[part * fold + index]; });
            if (stores_sum()) {
                folded[part] = sum;
            }
        });
        sums = folded;
        count = maths::parts_to_cover(count, fold);
    }
    return same_sum<at_once>(count, [&](int index) { return sums[index]; });
}

template <class Team>
LOCKSTEP_HOST_DEVICE void measure_patches(Team& team, const Chambers& chambers, const Vector* positions) {
    team.each_sum(chambers.patch_count, [&](int index) {
        const Patch patch = chambers.patches[index];
        const Enclosure enclosure = same_sum<2>(patch.count, [&](int face) {
            const std::array<int, 3> nodes = chambers.faces[patch.first + face];
            return Enclosure::of(positions[nodes[0]] - positions[patch.origin], sides_of(positions, nodes));
        });
        if (stores_sum()) {
            chambers.enclosures[index] = enclosure;
        }
    });
    team.arrive();
}

/// It ends the meeting that `measure_patches` began.
template <class Team>
LOCKSTEP_HOST_DEVICE void add_up_sealed_air(Team& team, const Chambers& chambers) {
    team.wait_for_others();
    team.each_sum_for_all(chambers.count, [&](int index) {
        const SealedChamber chamber = chambers.sealed[index];
        const Enclosure enclosure =
            same_sum<10>(chamber.patches, [&](int patch) { return chambers.enclosures[chamber.first_patch + patch]; });
        if (stores_sum() && chamber.gas > 0) {
            chambers.air[index] = Air::sealed(chamber.gas, enclosure);
        }
    });
}

/// The peak was half an iteration ago.
template <class Team>
LOCKSTEP_HOST_DEVICE void stop_at_peak(Team& team, const Net& net, int copy) {
    team.each_node(net.node_count, [&](int node) {
        RoughVector& velocity = net.velocities[copy][node];
        net.positions[copy][node] = multiply_add(-0.5, velocity.as<double>(), net.positions[copy][node]);
        velocity = {};
    });
    team.meet();
}

/// With no load and no prestress there is no force to measure by, so it also ends at what rounding leaves.
LOCKSTEP_HOST_DEVICE Outcome outcome_of(const Net& net, const Totals& totals) {
    if (totals.residual() <= net.tolerance) {
        return Outcome::balanced;
    }
    return totals.out_of_balance <= net.rounding * totals.elastic ? Outcome::at_rounding : Outcome::moving;
}

/// Goes on until the solve ends or has made `most_iterations`. The iteration that finds its end is not counted.
template <class Team>
LOCKSTEP_HOST_DEVICE Motion relax(Team& team, const Net& net, Motion motion, std::int64_t most_iterations) {
    const int sums = maths::parts_to_cover(net.node_count, strands);
    // A small model measures its air on trust, so that it adds up the power while it waits for that meeting.
    const bool looks_ahead = net.chambers.patch_count > 0 && are_few(sums);
    bool has_patches = false;
    for (; motion.iterations < most_iterations; ++motion.iterations) {
        if (net.chambers.patch_count > 0) {
            if (!has_patches) {
                measure_patches(team, net.chambers, net.positions[motion.copy]);
            }
            add_up_sealed_air(team, net.chambers);
        }
        const Pass pass{net, motion.copy, int(motion.iterations % 2), motion.age == 0,
                        motion.age % iterations_between_checks == 0};
        team.run(pass);
        team.meet();
        has_patches = looks_ahead;
        if (looks_ahead) {
            measure_patches(team, net.chambers, net.positions[1 - motion.copy]);
        }
        double power = 0;
        if (pass.is_check) {
            const Totals totals = total_of(team, net.totals[pass.turn], sums);
            if (team.is_leader()) {
                net.samples[motion.samples] = {double(motion.iterations), totals.residual()};
            }
            ++motion.samples;
            const bool is_sound = maths::is_finite(totals.applied + totals.reactions + totals.elastic);
            motion.outcome = is_sound ? outcome_of(net, totals) : Outcome::not_finite;
            power = totals.power;
        } else {
            power = total_of(team, net.powers[pass.turn], sums);
        }
        motion.outcome = maths::is_finite(power) ? motion.outcome : Outcome::not_finite;
        if (motion.outcome != Outcome::moving) {
            break;
        }
        if (power < 0) {
            if (has_patches) {
                team.wait_for_others();
                has_patches = false;
            }
            stop_at_peak(team, net, motion.copy);
            motion.age = 0;
        } else {
            motion.copy = 1 - motion.copy;
            motion.age = motion.age % iterations_between_checks + 1;
        }
    }
    return motion;
}

} // namespace lockstep::relaxation
