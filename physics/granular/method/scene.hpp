#pragma once

#include "physics/granular/method/contact.hpp"
#include "physics/granular/method/load_sum.hpp"
#include "physics/granular/method/solids/bodies.hpp"
#include "physics/granular/method/wall_touch.hpp"

/// The arrays of a run, as either back end sees them.
namespace lockstep::granular {

inline constexpr int most_grains = 1'000'000'000; ///< ids from here on stand for walls
inline constexpr int no_partner = std::numeric_limits<int>::max();
inline constexpr double overlap_to_warn_of = 0.1; ///< of the smaller radius

/// An integer as wide as a real. It leaves a struct no padding, with which nvcc would copy that byte by byte.
template <class Real>
using Whole = std::conditional_t<std::is_same_v<Real, float>, std::int32_t, std::int64_t>;

template <class Real>
struct alignas(16) Motion {
    Vector3<Real> velocity;
    Vector3<Real> spin;
    Whole<Real> id = 0;
    Whole<Real> group = 0;
};

/// A grain's history is a run of these, in the order of the partners' ids. A contact with a mesh has two: the second
/// keeps its normal, in the place of the sliding force.
template <class Real>
struct alignas(16) History {
    Springs<Real> springs;
    Whole<Real> partner = no_partner;
};

/// What the grains of a group have in common.
struct alignas(16) Kind {
    double lightness = 0; ///< the cube of the radius over the mass
    int material = 0;
    bool is_fixed = false;
    bool is_single = false;
};

/// What is noted of a single grain at every step.
struct Watch {
    Point force_sum; ///< since the last sample
    double peak_force = 0;
    double peak_overlap = 0;
    double contact_time = 0;
};

/// A grain is noted as a word that is the greater the lower its id, so that any order names the same one.
struct Alarms {
    std::uint64_t stop = 0; ///< the count of steps of a batch after which the host is needed, noted as a grain is
    std::uint64_t too_fast = 0;
    std::uint64_t outside = 0;
    std::uint64_t deepest = 0;  ///< above the grain's word, the bits of its overlap over the smaller radius, as a float
    std::uint64_t inverted = 0; ///< an element, noted as a grain is
    std::uint64_t too_light = 0; ///< a solid, for the grains on one of its nodes

    [[nodiscard]] bool ends_run() const { return too_fast != 0 || outside != 0 || inverted != 0; }

    static LOCKSTEP_HOST_DEVICE std::uint64_t word_of(int id) { return std::uint64_t(no_partner - id); }
    static int id_in(std::uint64_t word) { return no_partner - int(word & no_partner); }
};

/// One of the two copies of what changes at every step. The untyped arrays are in the run's precision.
struct GrainArrays {
    Place* places = nullptr;
    void* motion_array = nullptr;
    void* history_array = nullptr;
    int* history_lengths = nullptr;

    template <class Real>
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Motion<Real>* motions() const {
        return static_cast<Motion<Real>*>(motion_array);
    }

    template <class Real>
    [[nodiscard]] LOCKSTEP_HOST_DEVICE History<Real>* histories() const {
        return static_cast<History<Real>*>(history_array);
    }
};

/// Steps that run with no word from the host. The first reads copy 0 of the grains.
struct StepBatch {
    std::int64_t first_step = 0; ///< of the whole run
    double step = 0;
    double last_step = 0; ///< before the batch
    int first_new = 0;    ///< grains from this id on have not taken a step
    const Point* gravities = nullptr;
    const Drive* drives = nullptr; ///< of each rigid wall
    int stride = 0;                ///< 1 if those two have a row for each step, and 0 if they are constant
};

struct Scene {
    Neighbourhood near;
    std::array<GrainArrays, 2> copies;
    const Kind* kinds = nullptr;
    const void* law_array = nullptr;
    int material_count = 0;
    bool resists_rolling = false;
    bool removes_outside = false;

    int rigid_walls = 0;
    Bodies bodies;

    Watch* watches = nullptr;     ///< for each group
    LoadSum* load_sums = nullptr; ///< of the walls, the solids, the supports and the rims
    int sums_per_wall = 0;
    LoadSum* load_totals = nullptr; ///< of all those but the rims, since the last sample
    int end_of_totals = 0;
    bool walls_move = false;
    LoadUnits load_units;
    Alarms* alarms = nullptr;
    StepBatch step_batch;

    template <class Real>
    [[nodiscard]] LOCKSTEP_HOST_DEVICE const Law<Real>& law(int material, int other) const {
        return static_cast<const Law<Real>*>(law_array)[material * material_count + other];
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE LoadSum& sum_of(int load, int part) const {
        return load_sums[load * sums_per_wall + part];
    }

    /// The loads from this one to `end_of_totals` are gathered only after a batch.
    [[nodiscard]] int first_ungathered() const { return walls_move ? rigid_walls : 0; }

    /// Whether an earlier step of the batch has called for the host.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool has_stopped_before(int step) const {
        return alarms->stop >= Alarms::word_of(step);
    }

    LOCKSTEP_HOST_DEVICE void stop_after(int step) const { raise_to(alarms->stop, Alarms::word_of(step + 1)); }
};

} // namespace lockstep::granular
