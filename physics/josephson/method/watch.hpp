#pragma once

#include "physics/josephson/method/trajectory.hpp"

/// Traces and the density. A sample inside a block comes from a copy of the lane that is run again as far as the
/// sample. So the stepping loops know nothing of samples, and to take them changes no result.
namespace lockstep::josephson {

/// Outputs that fall on the first step at or past each multiple of an interval.
struct Cadence {
    double stride = 1;     ///< in steps, and at least 1
    std::int64_t next = 0; ///< the first that has not been handed out, which goes to the buffer's first slot
    int slots = 0;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE std::int64_t step_of(std::int64_t number) const {
        return std::int64_t(maths::min(std::ceil(double(number) * stride), double(never)));
    }

    /// The first that is wanted and lies past `step`. From the start, that at step 0 is wanted too.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE std::int64_t first_after(std::int64_t step) const {
        auto number = maths::max(std::int64_t(double(step) / stride), next);
        while (step > 0 && step_of(number) <= step) {
            ++number;
        }
        return number;
    }
};

struct Sample {
    double step = -1;
    double phase = 0;
    double voltage = 0;
    double current = 0;
};

inline constexpr int density_cells = 256; ///< along each axis

/// The watched trajectories are started together, and take the same blocks, so a launch covers the same steps of all.
struct Watch {
    bool active = false;
    std::int64_t first_record = 0;

    int traces = 0;
    Cadence samples;
    Sample* sampled = nullptr; ///< by trace, then slot
    int* sample_counts = nullptr;
    Sample* last_samples = nullptr;

    Cadence frames;       ///< with no slots if there is no density
    double top_speed = 0; ///< at the density's edge
    int cells = 0;        ///< of a frame
    int* density = nullptr;
    int* alive = nullptr; ///< in each frame, on the grid or off it
};

template <class Real>
LOCKSTEP_HOST_DEVICE Lane replayed(Lane lane, std::int64_t step, const Work& work) {
    if (step > lane.step) {
        const Block<Real> block = next_block<Real>(lane, work, work.features, step);
        keep_motion(lane, block.anchor, run_block(lane, block, work, work.features));
        wrap_phase(lane);
    }
    return lane;
}

/// White noise has no value at an instant, so the voltage of an overdamped junction is taken without it.
LOCKSTEP_HOST_DEVICE Sample sample_of(const Lane& lane, const Work& work) {
    const double current = current_of(lane, work, work.features);
    const Harmonics<double>& harmonics = work.ensembles[lane.ensemble].junction.harmonics;
    const double voltage =
        work.features.inertia ? lane.velocity : current - supercurrent(lane.phase, harmonics, work.features);
    return {double(lane.step), lane.whole_phase(), voltage, current};
}

LOCKSTEP_HOST_DEVICE void count_in_frame(const Lane& lane, int slot, const Watch& watch) {
    fetch_add(watch.alive[slot], 1);
    const int column = maths::clamp(int((lane.phase / (2 * maths::pi) + 0.5) * density_cells), 0, density_cells - 1);
    const double row = watch.cells > density_cells ? (lane.velocity / watch.top_speed + 1) * (density_cells / 2.0) : 0;
    if (row >= 0 && row < density_cells) {
        fetch_add(watch.density[std::int64_t(slot) * watch.cells + int(row) * density_cells + column], 1);
    }
}

/// Takes what fell due in the block that led a lane from `before` to the step `reached`.
template <class Real>
LOCKSTEP_HOST_DEVICE void observe(const Lane& before, std::int64_t reached, Fate fate, const Work& work,
                                  const Watch& watch) {
    const std::int64_t trace = before.record - watch.first_record;
    const std::int64_t last_alive = fate == Fate::upper || fate == Fate::lower ? reached - 1 : reached;
    std::int64_t sample = watch.samples.first_after(before.step);
    std::int64_t frame = watch.frames.first_after(before.step);
    // One loop serves all three, so that the kernel holds one copy of the stepping code for them.
    for (bool wants_last = fate != Fate::open && trace < watch.traces;;) {
        const bool is_sample = trace < watch.traces && watch.samples.step_of(sample) <= reached;
        const bool is_frame = watch.frames.slots > 0 && watch.frames.step_of(frame) <= last_alive;
        if (!is_sample && !is_frame && !wants_last) {
            return;
        }
        const std::int64_t step = is_frame    ? watch.frames.step_of(frame)
                                  : is_sample ? watch.samples.step_of(sample)
                                              : reached;
        const Lane then = replayed<Real>(before, step, work);
        if (is_frame) {
            count_in_frame(then, int(frame++ - watch.frames.next), watch);
            continue;
        }
        const auto slot = int(sample++ - watch.samples.next);
        (is_sample ? watch.sampled[trace * watch.samples.slots + slot] : watch.last_samples[trace]) =
            sample_of(then, work);
        watch.sample_counts[trace] += is_sample ? 1 : 0;
        wants_last = wants_last && is_sample;
    }
}

} // namespace lockstep::josephson
