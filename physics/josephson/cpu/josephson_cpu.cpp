// Each thread takes a bundle of lanes through their blocks together, one step at a time, in SIMD loops over the lanes.
#include "engine/compute/cpu.hpp"
#include "engine/compute/lanes.hpp"
#include "engine/compute/philox_lanes.hpp"
#include "physics/josephson/solver/stepper.hpp"

namespace lockstep::josephson {
namespace {

constexpr int bundle_width = 64;
constexpr int vector_width = 8; ///< the loops run over a multiple of this, so that none has a scalar tail

/// The blocks of a bundle, member by member. Lanes that are not in use hold old values, and are ignored.
template <class Real>
struct alignas(64) Columns {
    template <template <class> class Item>
    using Of = Lanes<Item<Real>, Real, bundle_width>;
    template <class T, int Rows>
    using Table = std::array<std::array<T, bundle_width>, Rows>;

    Of<Anchor> anchor;
    Of<Motion> motion;
    Of<Ramp> ramp;
    Of<Bath> bath;
    Of<Limits> limits;
    Of<Gap> gap;
    Of<Level> level;
    std::array<Of<Harmonic>, highest_order - 1> harmonics;
    Lanes<PhiloxWords, std::uint32_t, bundle_width> counters;
    Table<float, 4> thermal;
    Table<Real, longest_block> currents;
    Table<Real, longest_block> jumps;

    void set(int lane, const Block<Real>& block, Features features) {
        anchor.set(lane, block.anchor);
        motion.set(lane, block.motion);
        ramp.set(lane, block.ramp);
        bath.set(lane, block.junction.bath);
        limits.set(lane, block.limits);
        if (features.gap) {
            gap.set(lane, block.junction.gap);
        }
        if (features.levels) {
            level.set(lane, block.level);
        }
        for (int index = 0; features.harmonics && index < highest_order - 1; ++index) {
            harmonics[index].set(lane, block.junction.harmonics[index]);
        }
        counters.set(lane, block.counter);
    }

    template <std::size_t... Index>
    [[nodiscard]] Junction<Real> junction(int lane, std::index_sequence<Index...> /*orders*/) const {
        return {bath[lane], gap[lane], {harmonics[Index][lane]...}};
    }
};

template <class Real>
void draw_thermal(Columns<Real>& columns, int lanes, int group, const PhiloxKey& key) {
    constexpr std::uint32_t thermal_source = 0;
    PhiloxLanes<bundle_width> words;
    words.draw(lanes, key, [&counters = columns.counters, group](int lane) {
        return counter_of_group(counters[lane], group, thermal_source);
    });
    for_each_lane(0, lanes, [&](int lane) {
        const auto four = normals<maths::Portable>(words[lane]);
        columns.thermal[0][lane] = four[0];
        columns.thermal[1][lane] = four[1];
        columns.thermal[2][lane] = four[2];
        columns.thermal[3][lane] = four[3];
    });
}

/// Four steps of all lanes. The bits of `Variant` are the features that cost much; the others cost less than a test.
template <class Real, std::size_t Variant>
void step_group(Columns<Real>& columns, int lanes, int group, bool driven) {
    for (int index = 0; index < 4; ++index) {
        const int row = driven ? 4 * group + index : 0; // which holds zeros otherwise
        for_each_lane(0, lanes, [&columns, row, index, first = Real(4 * group)](int lane) {
            constexpr Features features{.inertia = (Variant & 1) != 0,
                                        .harmonics = (Variant & 2) != 0,
                                        .gap = (Variant & 4) != 0,
                                        .driven = true,
                                        .marks = true,
                                        .levels = (Variant & 8) != 0};
            const Push<Real> push{columns.ramp[lane].at(first, Real(index)) + columns.currents[row][lane],
                                  columns.thermal[index][lane], columns.jumps[row][lane]};
            const Junction<Real> junction = columns.junction(lane, std::make_index_sequence<highest_order - 1>());
            columns.motion.set(lane, limited_step(columns.motion[lane], columns.anchor[lane], first + Real(index), push,
                                                  junction, columns.limits[lane], columns.level[lane], features));
        });
    }
}

template <class Real, std::size_t... Variant>
auto step_group_for(Features features, std::index_sequence<Variant...> /*all*/) {
    constexpr std::array loops{step_group<Real, Variant>...};
    return loops[int(features.inertia) + 2 * int(features.harmonics) + 4 * int(features.gap) +
                 8 * int(features.levels)];
}

template <class Real>
class Bundle {
public:
    /// Runs so many slots from `first_slot`.
    void run(int first_slot, int slots, const Work& work, const Watch& watch) {
        live_ = std::clamp(work.waiting - first_slot, 0, slots);
        std::copy_n(work.lanes + std::min(first_slot, work.waiting), live_, lanes_.begin());
        int refilling = std::clamp(work.refilling - first_slot, 0, slots);
        std::int64_t steps = 0;
        for (int pass = 0;; ++pass) {
            while (live_ < refilling) {
                refill<Real>(lanes_[live_], work, work.features) ? ++live_ : refilling = 0;
            }
            if (live_ == 0 || pass == work.blocks) {
                break;
            }
            if (watch.active) {
                before_ = lanes_;
            }
            step(begin_blocks(work), work);
            steps += end_blocks(work, watch);
        }
        std::copy_n(lanes_.begin(), live_, work.later_lanes + fetch_add(work.counters->live, live_));
        fetch_add(work.counters->steps, steps);
    }

private:
    /// Returns the groups of the longest.
    int begin_blocks(const Work& work) {
        int groups = 0;
        for (int lane = 0; lane < live_; ++lane) {
            blocks_[lane] = next_block<Real>(lanes_[lane], work, work.features);
            columns_.set(lane, blocks_[lane], work.features);
            groups = std::max(groups, blocks_[lane].groups);
            if (work.features.driven) {
                set_drive(lane, work);
            }
        }
        return groups;
    }

    /// Lanes differ in their signals, so these loops run along a lane's steps.
    [[gnu::flatten]] void set_drive(int lane, const Work& work) {
        Drive<Real, longest_block / 4> drive{.groups = blocks_[lane].groups};
        drive.add_all(lanes_[lane], blocks_[lane], draw_phases(lanes_[lane], work), work);
        for (int row = 0; row < longest_block; ++row) {
            columns_.currents[row][lane] = drive.currents[row];
            columns_.jumps[row][lane] = drive.jumps[row];
        }
    }

    void step(int groups, const Work& work) {
        const auto step_lanes = step_group_for<Real>(work.features, std::make_index_sequence<16>());
        const int lanes = maths::parts_to_cover(live_, vector_width) * vector_width;
        for (int group = 0; group < groups; ++group) {
            if (work.features.thermal) {
                draw_thermal(columns_, lanes, group, work.key);
            }
            step_lanes(columns_, lanes, group, work.features.driven);
        }
    }

    /// Closes the gaps that finished lanes leave, and returns the useful steps.
    std::int64_t end_blocks(const Work& work, const Watch& watch) {
        std::int64_t steps = 0;
        for (int lane = live_ - 1; lane >= 0; --lane) {
            const std::int64_t first_step = lanes_[lane].step;
            const Fate fate = end_block(lanes_[lane], blocks_[lane], columns_.motion[lane], work, work.features);
            steps += lanes_[lane].step - first_step;
            if (watch.active) {
                observe<Real>(before_[lane], lanes_[lane].step, fate, work, watch);
            }
            if (fate != Fate::open) {
                lanes_[lane] = lanes_[--live_];
            }
        }
        return steps;
    }

    Columns<Real> columns_{};
    std::array<Lane, bundle_width> lanes_;
    std::array<Lane, bundle_width> before_;
    std::array<Block<Real>, bundle_width> blocks_{};
    int live_ = 0;
};

template <class Real>
class CpuStepper final : public OnBackend<Cpu, Stepper> {
public:
    explicit CpuStepper(int threads) : OnBackend(Cpu(threads)), bundles_(threads) {}

    [[nodiscard]] int capacity() const override { return backend_.threads() * bundle_width; }

    void run(const Work& work, const Watch& watch) override {
        const int slots = work.slots();
        const int vectors = maths::parts_to_cover(slots, backend_.threads() * vector_width);
        const int width = std::min(vectors * vector_width, bundle_width);
        backend_.for_each_task(maths::parts_to_cover(slots, width), [&](int task, int worker) {
            bundles_[worker].run(task * width, std::min(width, slots - task * width), work, watch);
        });
    }

private:
    std::vector<Bundle<Real>> bundles_;
};

} // namespace

std::unique_ptr<Stepper> cpu_stepper(Precision precision, int threads) {
    return stepper_in<Stepper, CpuStepper>(precision, threads);
}

} // namespace lockstep::josephson
