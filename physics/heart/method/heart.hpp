#pragma once

#include "physics/heart/method/grid.hpp"

/// A heart as a step reads it. All times are in seconds, and none is negative.
namespace lockstep::heart {

inline constexpr double never = maths::infinity;
inline constexpr double longest_di = 2;
inline constexpr double table_step = 0.25e-3;

/// A time that falls short of another by this much has reached it. Sums of round times need that.
inline constexpr double time_rounding = 1e-12;

namespace chamber {
enum : int { ventricles, atria, count };
} // namespace chamber

/// A function of the diastolic interval, at each `table_step` up to where it stays the same.
struct Restitution {
    const double* values = nullptr; ///< the last stands twice
    double last = 0;                ///< the place of that

    [[nodiscard]] LOCKSTEP_HOST_DEVICE double at(double di) const {
        const double place = maths::clamp(di * (1 / table_step), 0.0, last);
        const int low = int(place);
        return maths::fma(place - low, values[low + 1] - values[low], values[low]);
    }
};

struct Tissue {
    double crossing_time = 0; ///< of one voxel, across the fibre
    double anisotropy = 0;    ///< (cross_speed / speed)^2 - 1
    double min_di = 0;
    Restitution speed_factor;
    Restitution apd;
    double memory = 0;
    double first_pace = never;
    double cycle_length = never; ///< of a pacemaker
    int chamber = 0;
};

struct alignas(16) Cells {
    Vector3<float> fibre;
    std::uint16_t tissue = 0;
    std::uint16_t cover = 0; ///< which set of blocks lies over it; 0 for none
};

struct alignas(8) Links {
    static constexpr int watched = neighbours; ///< the bit of a voxel that is a probe or a node

    std::uint32_t bits = 0; ///< for each neighbour
    int cell = 0;
};

struct alignas(16) Timing {
    double fired = -never; ///< last
    double due = never;    ///< the tentative time of a voxel that waits
    double ready = -never; ///< when it is no longer refractory
    double origin = -1;    ///< of the wave that fired it last
};

/// A voxel waits while it has any bit of `live`.
struct alignas(16) Front {
    static constexpr int hit = middle; ///< the bit of an event

    Vector3<float> slowness; ///< the gradient of the firing time, for each voxel
    std::uint32_t live = 0;  ///< the neighbours that have woken it
};

struct alignas(16) Past {
    double apd = 0;
    double fired_before = -never;
    double first_fired = never;
    float apd_before = 0;
    std::uint32_t count : 30 = 0;
    std::uint32_t is_reentered : 1 = 0; ///< by its last firing
    std::uint32_t was_ever_reentered : 1 = 0;
};

/// What a step finds for a waiting voxel, before any other may see it.
struct alignas(16) Proposal {
    double time = 0;
    double origin = 0; ///< if it fires in this step
    Vector3<float> slowness;
    int voxel = 0;
};

struct Interval {
    double from = 0;
    double until = never;
};

struct Pulse {
    double time = never;
    const int* voxels = nullptr;
    int count = 0;
};

struct Path {
    std::array<int, 2> nodes{};    ///< `from` and `to`
    std::array<bool, 2> is_open{}; ///< to a wave that enters at each
    double refractory = 0;
    Restitution delay;
};

/// The last wave that a path took in.
struct Passage {
    double exit = -never;
    double origin = 0;
    int node = -1; ///< at which it comes out
    int is_under_way = 0;
};

struct NodeFiring {
    double time = never; ///< if it has not fired in this step
    double origin = 0;
};

struct ProbeFiring {
    double time = 0;
    double apd = 0;
    double di = 0;
    int probe = 0;
};

struct PathEntry {
    double time = 0;
    double delay = 0; ///< NaN for a block
    int path = 0;
    int end = 0; ///< 1 if it was entered at `to`
};

/// Firings of one chamber that follow one another closely.
struct Beat {
    double start = never;
    double end = 0;
    double repolarised = 0;

    LOCKSTEP_HOST_DEVICE void add(const Beat& other) {
        start = maths::min(start, other.start);
        end = maths::max(end, other.end);
        repolarised = maths::max(repolarised, other.repolarised);
    }
};

/// What happened in one window of steps.
struct Tally {
    std::array<Beat, chamber::count> beats;
    double reentry_onset = never;
    std::int64_t firings = 0;

    LOCKSTEP_HOST_DEVICE void add(const Tally& other) {
        beats[0].add(other.beats[0]);
        beats[1].add(other.beats[1]);
        reentry_onset = maths::min(reentry_onset, other.reentry_onset);
        firings += other.firings;
    }
};

/// What a step starts from. Nothing changes it in the first phase of a step.
struct alignas(16) Agenda {
    int waiting = 0;
    int fired = 0; ///< in the last step
    int next_pulse = 0;
    double pulse_time = never; ///< of the next
    double pace_time = 0;      ///< before which no pacemaker is due
    double exit_time = never;  ///< the next of any path
};

struct Clock {
    Agenda agenda;
    double next_pace_time = never; ///< as the pacemakers are gone through
    int woken = 0;
    int has_node_fired = 0;
    int probe_firings = 0; ///< in the log of this batch
    int path_entries = 0;
};

/// All that stays the same through a run.
struct Anatomy {
    Grid grid;
    double step = 0;
    double sample_interval = 0;
    int voxels = 0;
    int pulse_count = 0;
    int pacemaker_count = 0;
    int node_count = 0;
    int path_count = 0;
    int probe_count = 0;
    int surface_count = 0;
    int electrodes = 0;

    const SelectionWord* index = nullptr;
    const Cells* cells = nullptr;
    const Links* links = nullptr;
    const float* apd_scales = nullptr;
    const Tissue* tissues = nullptr;

    const int* cover_starts = nullptr; ///< of each set among the blocks; null if there are none
    const Interval* blocks = nullptr;
    const Pulse* pulses = nullptr; ///< in order, and then one that never comes
    const int* pacemakers = nullptr;
    const int* nodes = nullptr; ///< the voxel of each; negative for a junction
    const Path* paths = nullptr;
    const int* probes = nullptr;

    const int* surface = nullptr;  ///< the voxels that have a free face
    const void* weights = nullptr; ///< by [group][surface voxel][electrode of the group], in the run's precision
};

struct Heart : Anatomy {
    Timing* timings = nullptr;
    Front* fronts = nullptr;
    Past* pasts = nullptr;
    int* waiting = nullptr; ///< in no order, as is the next
    int* fired = nullptr;
    Proposal* proposals = nullptr;
    Clock* clock = nullptr;

    std::uint32_t* captures = nullptr; ///< for each pulse, 1 if it has found an excitable voxel
    Passage* passages = nullptr;
    NodeFiring* node_firings = nullptr;
    ProbeFiring* probe_log = nullptr;
    PathEntry* path_log = nullptr;

    /// The change in the number of depolarised voxels up to each coming sample, in a ring whose length is a power of 2.
    int* depolarised = nullptr;
    std::int64_t depolarised_mask = 0;
};

/// Voxels that the members of a team add to.
struct List {
    int* voxels = nullptr;
    int* count = nullptr;
    int buffer = 0; ///< 0 or 1, to tell apart the lists of one phase
};

/// Steps that run without the host.
struct Window {
    std::int64_t first = 0;
    std::int64_t end = 0;
    std::int64_t next_sample = 0; ///< the first that has not been taken
    Tally* tally = nullptr;
};

LOCKSTEP_HOST_DEVICE bool is_blocked(const Anatomy& anatomy, int voxel, double time) {
    if (anatomy.cover_starts == nullptr) {
        return false;
    }
    const int cover = anatomy.cells[voxel].cover;
    for (int block = anatomy.cover_starts[cover]; block < anatomy.cover_starts[cover + 1]; ++block) {
        if (time + time_rounding >= anatomy.blocks[block].from && time + time_rounding < anatomy.blocks[block].until) {
            return true;
        }
    }
    return false;
}

LOCKSTEP_HOST_DEVICE bool is_excitable(const Anatomy& anatomy, int voxel, double ready, double time) {
    return time + time_rounding >= ready && !is_blocked(anatomy, voxel, time);
}

} // namespace lockstep::heart
