#pragma once

#include "physics/heart/method/heart.hpp"

/// The membrane voltage, and the jobs that sample it and the ECG. They may look back to the firing before the last.
namespace lockstep::heart {

inline constexpr double resting_voltage = -85e-3;

/// Above rest, so long after a firing.
LOCKSTEP_HOST_DEVICE double action_potential(double since, double apd) {
    constexpr double height = 100e-3;
    constexpr double upstroke = 1e-3;
    constexpr double repolarising_share = 0.35;
    if (!(since > 0 && since < apd)) {
        return 0;
    }
    const double left = apd - since < repolarising_share * apd ? (apd - since) / (repolarising_share * apd) : 1;
    return height * maths::min(since * (1 / upstroke), 1.0) * left * left * (3 - 2 * left);
}

LOCKSTEP_HOST_DEVICE double above_rest(const Heart& heart, int voxel, double time) {
    const double fired = heart.timings[voxel].fired;
    const Past& past = heart.pasts[voxel];
    const double apd = past.apd;
    return time >= fired ? action_potential(time - fired, apd)
                         : action_potential(time - past.fired_before, past.apd_before);
}

/// Electrodes are summed side by side in groups of as many as the 12 leads need.
inline constexpr int electrode_group = 9;
inline constexpr int patch_voxels = 128;
inline constexpr int patches_folded = 96;

struct SampleRange {
    std::int64_t first = 0;
    int count = 0;
};

/// The sums for the ECG go in three stages, each in a fixed order. A row of one holds [sample][electrode].
struct EcgSums {
    double* of_patches = nullptr;
    double* folded = nullptr;
    int patches = 0;
    int folds = 0;
    int groups = 0;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE std::int64_t row_length(int samples) const {
        return std::int64_t(samples) * groups * electrode_group;
    }
};

/// A job for each patch of the surface, group of electrodes and sample.
template <class Real>
struct SumPatches {
    Heart heart;
    EcgSums sums;
    SampleRange samples;

    LOCKSTEP_HOST_DEVICE void operator()(std::int64_t job) const {
        const int sample = int(job % samples.count);
        const int patch = int(job / samples.count % sums.patches);
        const std::int64_t group = job / samples.count / sums.patches;
        const double time = double(samples.first + sample) * heart.sample_interval;
        const auto* weights =
            static_cast<const std::array<Real, electrode_group>*>(heart.weights) + group * heart.surface_count;
        std::array<double, electrode_group> sum{};
        const int end = maths::min(heart.surface_count, (patch + 1) * patch_voxels);
        for (int place = patch * patch_voxels; place < end; ++place) {
            if (const double voltage = above_rest(heart, heart.surface[place], time); voltage != 0) {
                LOCKSTEP_UNROLL
                for (int electrode = 0; electrode < electrode_group; ++electrode) {
                    sum[electrode] = maths::fma(voltage, double(weights[place][electrode]), sum[electrode]);
                }
            }
        }
        double* stored = sums.of_patches + patch * sums.row_length(samples.count) + sums.row_length(sample);
        LOCKSTEP_UNROLL
        for (int electrode = 0; electrode < electrode_group; ++electrode) {
            stored[group * electrode_group + electrode] = sum[electrode];
        }
    }
};

LOCKSTEP_HOST_DEVICE double sum_of_rows(const double* first, int rows, std::int64_t row_length) {
    double sum = 0;
    for (int row = 0; row < rows; ++row) {
        sum += first[row * row_length];
    }
    return sum;
}

/// A job for each number of `folded`.
struct FoldPatches {
    EcgSums sums;
    SampleRange samples;

    LOCKSTEP_HOST_DEVICE void operator()(std::int64_t job) const {
        const std::int64_t length = sums.row_length(samples.count);
        const int first = int(job / length) * patches_folded;
        sums.folded[job] = sum_of_rows(sums.of_patches + first * length + job % length,
                                       maths::min(patches_folded, sums.patches - first), length);
    }
};

/// A sample holds each electrode's potential, each probe's voltage, and the change in the depolarised voxels.
LOCKSTEP_HOST_DEVICE int sample_length(const Anatomy& anatomy) {
    return anatomy.electrodes + anatomy.probe_count + 1;
}

/// A job for each number of each sample.
struct TakeSamples {
    Heart heart;
    EcgSums sums;
    SampleRange samples;
    double* rows;

    LOCKSTEP_HOST_DEVICE void operator()(std::int64_t job) const {
        const int sample = int(job / sample_length(heart));
        const int column = int(job % sample_length(heart));
        if (column < heart.electrodes) {
            rows[job] =
                sum_of_rows(sums.folded + sums.row_length(sample) + column, sums.folds, sums.row_length(samples.count));
        } else if (const int probe = column - heart.electrodes; probe < heart.probe_count) {
            const double time = double(samples.first + sample) * heart.sample_interval;
            rows[job] = resting_voltage + above_rest(heart, heart.probes[probe], time);
        } else {
            int& change = heart.depolarised[(samples.first + sample) & heart.depolarised_mask];
            rows[job] = change;
            change = 0;
        }
    }
};

/// A job for each voxel. It gives the voltage, or the state: 0 excitable, 1 depolarised, 2 refractory or blocked.
struct ShowVoxels {
    Heart heart;
    double time;
    bool shows_state;
    float* values;

    LOCKSTEP_HOST_DEVICE void operator()(std::int64_t job) const {
        const int voxel = int(job);
        if (!shows_state) {
            values[voxel] = float(resting_voltage + above_rest(heart, voxel, time));
        } else if (time + time_rounding < heart.timings[voxel].fired + heart.pasts[voxel].apd) {
            values[voxel] = 1;
        } else {
            values[voxel] = is_excitable(heart, voxel, heart.timings[voxel].ready, time) ? 0 : 2;
        }
    }
};

/// A job for each voxel.
struct BringToRest {
    Heart heart;

    LOCKSTEP_HOST_DEVICE void operator()(std::int64_t voxel) const {
        heart.timings[voxel] = {};
        heart.pasts[voxel] = {};
    }
};

} // namespace lockstep::heart
