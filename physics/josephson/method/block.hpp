#pragma once

#include "engine/compute/variates.hpp"
#include "physics/josephson/method/signals.hpp"

/// A block is a run of steps in the working precision. What would lose digits there (the time, the bias and the whole
/// turns of the phase) is formed anew for each block, in double, from the count of steps.
namespace lockstep::josephson {

template <class Real>
struct Ramp {
    Real bias; ///< in the block's first step
    Real rise; ///< in each step

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real at(Real first_of_group, Real index) const {
        return maths::fma(index, rise, maths::fma(first_of_group, rise, bias));
    }
};

template <class Real>
struct Block {
    PhiloxWords counter; ///< of the thermal noise of its first four steps
    double start;        ///< the time at which its first step takes the current
    int groups;          ///< of four steps
    Anchor<Real> anchor;
    Motion<Real> motion;
    Ramp<Real> ramp;
    Junction<Real> junction;
    Limits<Real> limits;
    Level<Real> level;
};

template <class Real>
LOCKSTEP_HOST_DEVICE Junction<Real> junction_in(const Junction<double>& exact, Features features) {
    Junction<Real> junction{{Real(exact.bath.half_step), Real(exact.bath.loss), Real(exact.bath.kick)}, {}, {}};
    if (const Gap<double>& gap = exact.gap; features.gap) {
        junction.gap = {Real(gap.foot), Real(gap.inverse_width), Real(gap.below), Real(gap.rise),
                        Real(gap.temperature)};
    }
    if (features.harmonics) {
        LOCKSTEP_UNROLL
        for (int index = 0; index < highest_order - 1; ++index) {
            junction.harmonics[index] = {Real(exact.harmonics[index].sine), Real(exact.harmonics[index].cosine)};
        }
    }
    return junction;
}

/// The bias without its ramp. An I-V curve has two legs at each current: one to settle and one to average.
LOCKSTEP_HOST_DEVICE double bias_of(const Lane& lane, const Work& work) {
    const Ensemble& ensemble = work.ensembles[lane.ensemble];
    return work.task == Task::iv ? work.numbers[ensemble.currents.first + lane.leg / 2] : ensemble.bias;
}

/// In kB T: a walker of forward flux is back in the well under the first, and has left it at the second.
inline constexpr int level_of_well = 1;
inline constexpr int level_of_leaving = 3;

/// In the first stage a walker goes down to the well on its even legs, and up on its odd ones.
template <class Real>
LOCKSTEP_HOST_DEVICE void set_levels(Block<Real>& block, const Lane& lane, const Ensemble& ensemble, int stage) {
    const Level<double>& level = ensemble.level;
    block.level = {Real(level.bias), Real(level.bottom), Real(level.minimum),
                   Real(level.top),  Real(level.side),   Real(level.kinetic)};
    const bool has_floor = stage > 0 || lane.leg % 2 == 0;
    const bool has_goal = stage > 0 ? stage < ensemble.last_stage : lane.leg % 2 == 1;
    block.limits.low_level = Real(has_floor ? level_of_well * ensemble.temperature : -maths::infinity);
    block.limits.high_level = Real(has_goal ? (level_of_leaving + stage) * ensemble.temperature : maths::infinity);
}

/// The lane's next block, which goes no further than the step `pause`.
template <class Real>
LOCKSTEP_HOST_DEVICE Block<Real> next_block(const Lane& lane, const Work& work, Features features,
                                            std::int64_t pause = never) {
    const Ensemble& ensemble = work.ensembles[lane.ensemble];
    const std::int64_t first_step = lane.step & ~std::int64_t(3);
    int length = features.levels ? flux_block : longest_block;
    if (features.marks) {
        constexpr std::int64_t before_carry =
            (std::int64_t(1) << 34) - 1; // in a block only one word of the counter moves
        length = int(maths::min(first_step + length, lane.mark, ensemble.end, pause, (first_step | before_carry) + 1) -
                     first_step);
    }
    const double start = double(first_step) + (features.inertia ? 1 : 0.5);
    const bool runs = features.marks && (work.task == Task::iv || work.task == Task::voltage_stop);
    const Anchor<Real> anchor{Real(lane.phase), runs ? Real(lane.velocity) : 0};
    Block<Real> block{counter_of(lane, first_step, work),
                      start,
                      (length + 3) / 4,
                      anchor,
                      {0, Real(lane.velocity - anchor.velocity), Real(lane.force), 0},
                      {Real(maths::fma(ensemble.ramp, start, bias_of(lane, work))), Real(ensemble.ramp)},
                      junction_in<Real>(ensemble.junction, features),
                      {Real(int(lane.step - first_step)), Real(length), Real(ensemble.lower - lane.whole_phase()),
                       Real(ensemble.upper - lane.whole_phase()), 0, 0},
                      {}};
    if (features.levels) {
        set_levels(block, lane, ensemble, work.stage);
    }
    return block;
}

LOCKSTEP_HOST_DEVICE PhiloxWords counter_of_group(PhiloxWords counter, int group, std::uint32_t source) {
    return {counter[0] + group, counter[1], counter[2], counter[3] + source};
}

LOCKSTEP_HOST_DEVICE PhiloxWords words_of(PhiloxWords counter, int group, std::uint32_t source, const PhiloxKey& key) {
    return philox(counter_of_group(counter, group, source), key);
}

/// What signals and added noise give to some groups of a block.
template <class Real, int MostGroups>
struct Drive {
    std::array<Real, 4 * MostGroups> currents{};
    std::array<Real, 4 * MostGroups> jumps{};
    int first_group = 0;
    int groups = MostGroups;

    LOCKSTEP_HOST_DEVICE void add_all(Lane& lane, const Block<Real>& block, const DrawnPhases& phases,
                                      const Work& work) {
        const Ensemble& ensemble = work.ensembles[lane.ensemble];
        for (int index = 0; index < ensemble.signals.count; ++index) {
            add_signal(currents, work.signals[ensemble.signals.first + index], phases, work,
                       block.start + 4 * first_group, group_count());
        }
        for (int index = 0; index < ensemble.noise.count; ++index) {
            const NoiseSource source = work.noise[ensemble.noise.first + index];
            if (source.is_levy && source.log_scale > -maths::infinity) {
                add_levy(source, block.counter, first_added_source + index, work.key);
            } else if (source.deviation > 0) {
                add_coloured(source, lane.coloured[index], block, first_added_source + index, work);
            }
        }
    }

private:
    /// With one group the loops over it vanish, and the arrays stay in registers.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE int group_count() const { return MostGroups == 1 ? 1 : groups; }

    /// A jump takes two words. The second comes from a counter with its top bit set, which no step reaches.
    LOCKSTEP_HOST_DEVICE void add_levy(const NoiseSource& source, PhiloxWords counter, std::uint32_t number,
                                       const PhiloxKey& key) {
        constexpr float log_largest = 27.631F; // 1e12, which leaves single precision room to go on
        const PhiloxWords twin{counter[0], counter[1] | 0x80000000, counter[2], counter[3]};
        std::array<std::uint32_t, 4 * MostGroups> angles;
        std::array<std::uint32_t, 4 * MostGroups> weights;
        fill(angles, [&](int group) { return words_of(counter, group, number, key); });
        fill(weights, [&](int group) { return words_of(twin, group, number, key); });
        for (int index = 0; index < 4 * group_count(); ++index) {
            jumps[index] += stable_variate(angles[index], weights[index], float(source.index), float(source.log_scale),
                                           log_largest);
        }
    }

    /// The exact step of an Ornstein-Uhlenbeck process.
    LOCKSTEP_HOST_DEVICE void add_coloured(const NoiseSource& source, double& kept, const Block<Real>& block,
                                           std::uint32_t number, const Work& work) {
        std::array<float, 4 * MostGroups> drawn;
        fill(drawn, [counter = block.counter, number, &key = work.key](int group) {
            return normals<maths::Fastest<Real>>(words_of(counter, group, number, key));
        });
        auto value = Real(kept);
        for (int index = 0; index < 4 * group_count(); ++index) {
            const auto step = Real(4 * first_group + index);
            const Real before = value;
            if (step >= block.limits.first && step < block.limits.last) {
                value += maths::fma(Real(-source.decay), value, Real(source.kick) * drawn[index]);
            }
            currents[index] += work.features.inertia ? value : (before + value) / 2;
        }
        kept = value;
    }

    template <class Array, class OfGroup>
    LOCKSTEP_HOST_DEVICE void fill(Array& array, const OfGroup& of_group) const {
        const int first = first_group;
        const int count = group_count();
        for (int group = 0; group < count; ++group) {
            const auto four = of_group(first + group);
            LOCKSTEP_UNROLL
            for (int index = 0; index < 4; ++index) {
                array[4 * group + index] = four[index];
            }
        }
    }
};

/// Takes one lane through its block. The CPU has its own loop round the same functions, over many lanes at once.
template <class Real>
LOCKSTEP_HOST_DEVICE Motion<Real> run_block(Lane& lane, const Block<Real>& block, const Work& work, Features features) {
    const DrawnPhases phases = features.driven ? draw_phases(lane, work) : DrawnPhases();
    Motion<Real> motion = block.motion;
    Real first = 0;
    for (int group = 0; group < block.groups; ++group, first += 4) {
        Drive<Real, 1> drive{.first_group = group};
        if (features.driven) {
            drive.add_all(lane, block, phases, work);
        }
        const auto thermal = features.thermal
                                 ? normals<maths::Fastest<Real>>(words_of(block.counter, group, 0, work.key))
                                 : std::array<float, 4>();
        LOCKSTEP_UNROLL
        for (int index = 0; index < 4; ++index) {
            const Real bias = block.ramp.at(first, Real(index));
            const Push<Real> push{features.driven ? bias + drive.currents[index] : bias, thermal[index],
                                  drive.jumps[index]};
            motion = limited_step(motion, block.anchor, first + Real(index), push, block.junction, block.limits,
                                  block.level, features);
        }
    }
    return motion;
}

} // namespace lockstep::josephson
