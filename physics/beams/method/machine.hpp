#pragma once

#include "engine/compute/complex.hpp"
#include "engine/compute/philox.hpp"

/// A ring and its beam as a turn reads them. An array of `void` holds numbers of the run's precision.
namespace lockstep::beams {

/// A particle's coordinates: X = x / sqrt(beta) and P = (alpha x + beta x') / sqrt(beta), the same in y, the delay and
/// dp / p. Plane number p has the position 2 p and the momentum 2 p + 1.
namespace axis {
enum : int { x, px, y, py, tau, delta, count };
} // namespace axis

inline constexpr int planes = 3;
inline constexpr int z_plane = 2;

namespace component {
enum : int { longitudinal, dipole_x, dipole_y, quadrupole_x, quadrupole_y, count };
} // namespace component

/// What is deposited: charge, charge times X, and charge times Y.
inline constexpr int deposits = 3;

LOCKSTEP_HOST_DEVICE int deposit_for(int part) {
    return part == component::dipole_x || part == component::dipole_y ? part : 0;
}

/// The delay of a particle that is lost.
inline constexpr double lost = 1e30;

/// One term Re C exp(s t) of a wake that outlasts a bunch.
struct Pole {
    Complex s;
    Complex kick;   ///< C, with the factor that turns a wake into a kick
    Complex steady; ///< 1 / (1 - exp(s T0)) if it starts in its steady state, and else 0
    int component = 0;
    int cavity = -1;
    int factors = 0; ///< the row of its `node_factors`, if it varies along a bunch
};

/// The poles of a component: first those that vary along a bunch, and from `first_rigid` those that do not.
struct PoleRange {
    int first = 0;
    int first_rigid = 0;
    int end = 0;
};

struct Cavity {
    double harmonic = 1;
    Complex generator; ///< in V, as are the next three
    Complex total;
    Complex set_point;
    Complex wake;          ///< the C of its resonator
    double is_driven = 0;  ///< so that a checkpoint can hold the whole as doubles
    double regulation = 0; ///< T0 over the regulation time
};

/// The kick is `gain` times the mean momentum, plus the taps times earlier mean positions.
struct Feedback {
    int plane = 0;
    int delay = 0;
    int tap_count = 0;
    const double* taps = nullptr;
    double gain = 0;
    double limit = maths::infinity;
};

/// What a turn leaves of one bunch. With no particle left, the means stay as they were.
struct Bunch {
    double charge = 0;
    std::array<double, axis::count> mean{};
    std::array<double, axis::count> variance{};
    std::array<double, 2> covariance{}; ///< of X and P
    double outside = 0;                 ///< the share of its particles that is off the grid
};

/// What the next pass over a bunch's particles needs.
struct BunchPlan {
    double particle_charge = 0;
    double kick_centre = 0; ///< of the grid that the forces are on
    double deposit_centre = 0;
    std::array<double, axis::count> origin{};     ///< that the moments are summed about
    std::array<double, deposits> scale{};         ///< from a particle's share to fixed point
    std::array<double, 2> amplitude{};            ///< the greatest, of X and P together
    std::array<double, planes> feedback{};        ///< the kicks
    std::array<double, component::count> rigid{}; ///< the part of each force that is the same along the bunch
};

/// What filters and tables remember of a bunch.
struct Pickup {
    double charge = 0;
    std::array<double, planes> position{};
};

/// The sums over some particles.
namespace moment {
enum : int {
    live,
    outside,
    sums,
    squares = sums + axis::count,
    products = squares + axis::count,
    greatest = products + 2,
    count = greatest + 2
};
} // namespace moment

template <class Real>
using Moments = std::array<Real, moment::count>;

/// The particles' pass writes the first four, and the last stage of a turn the next two, so that no stage reads what it
/// writes.
struct Clock {
    std::int64_t turn = 0;        ///< under way; 0 is the initial beam
    std::int64_t sample_slot = 0; ///< its place in the buffers; negative if it is not sampled
    int pickup_slot = 0;
    bool is_active = false;
    std::int64_t done = -1;
    bool is_idle = false;

    std::int64_t last = 0;         ///< of this batch
    std::int64_t first_sample = 0; ///< the number of the one at the head of the buffers
    bool is_lost = false;          ///< the whole beam
    bool has_diverged = false;
};

/// The constants of one turn of one particle.
template <class Real>
struct Optics {
    std::array<Real, 2> tune{}; ///< its fraction
    std::array<Real, 2> chromaticity{};
    std::array<Real, 3> detuning{};     ///< xx, xy and yy
    std::array<Real, 2> aperture{};     ///< beta over the square of the half size; 0 for none
    std::array<Real, planes> damping{}; ///< 1 - d
    std::array<Real, planes> noise{};   ///< the rms kick
    Real slip = 0;                      ///< T0 eta
    Real bucket = 0;                    ///< Tb
    Real energy_loss = 0;               ///< over E'
    Real nodes_per_second = 0;
    Real roundness = 0; ///< 1 for an ellipse and 0 for a rectangle; with a bool, GCC does not vectorise the turn
};

struct Machine {
    Optics<double> optics;
    Optics<float> single_optics;
    double per_volt = 0; ///< 1 / E'
    double spacing = 0;  ///< of the nodes
    double unit = 0;     ///< a particle's charge in the fixed point of the deposit
    PhiloxKey key;
    std::int64_t particles = 0; ///< of a bunch
    std::int64_t stride = 0;    ///< from one bunch to the next
    std::int64_t sample_every = 1;
    int bunches = 0;
    int first_own = 0; ///< of the bunches whose particles, deposits, forces and plans this rank has
    int own_bunches = 0;
    int buckets = 0;
    int nodes = 1;
    int row = 8;   ///< the length of an array over the nodes: a multiple of 8, with zeros after the last
    int tile = 0;  ///< particles
    int tiles = 0; ///< of a bunch
    int pole_count = 0;
    int factor_rows = 0;
    int cavity_count = 0;
    int feedback_count = 0;
    int memory = 0;  ///< turns, of the tables
    int history = 1; ///< turns that the pickups hold
    std::array<bool, component::count> acts{};
    bool acts_ahead = false; ///< whether any kernel has negative lags
    std::array<PoleRange, component::count> pole_ranges{};

    const std::int32_t* bucket_numbers = nullptr;
    const double* kernels = nullptr;     ///< by [component][row - 1 - lag]
    const double* table_kicks = nullptr; ///< by [component][buckets apart]
    const Pole* poles = nullptr;
    const Complex* node_factors = nullptr; ///< exp(s tau) and exp(-s tau) from the centre, a row of each
    const Complex* gap_factors = nullptr;  ///< exp(s t) to the next bunch, by [bunch][pole]
    const Complex* gap_sums = nullptr;     ///< of exp(s t) over the empty buckets until then, by [bunch][cavity]
    const Feedback* feedback = nullptr;

    void* coordinates = nullptr; ///< by [axis][own bunch][particle]
    void* forces = nullptr;      ///< by [bunch][component][node]
    void* tile_moments = nullptr;
    std::int64_t* fixed_deposit = nullptr; ///< by [bunch][deposit][node], as is the next
    double* deposit = nullptr;
    double* bunch_moments = nullptr; ///< by [bunch][moment]
    Complex* sources = nullptr;      ///< S, by [bunch][pole], as is the next
    Complex* arriving = nullptr;     ///< U
    Complex* phasors = nullptr;      ///< at the first bunch of the coming turn
    Cavity* cavities = nullptr;
    Bunch* latest = nullptr;
    BunchPlan* plans = nullptr;
    Pickup* pickups = nullptr; ///< by [turn % history][bunch]
    Clock* clock = nullptr;

    // The samples of a batch.
    Bunch* sampled_bunches = nullptr;
    Complex* sampled_voltages = nullptr;
    double* sampled_profiles = nullptr; ///< of the first bunch: its centre, then its charges, then its forces

    template <class Real>
    [[nodiscard]] LOCKSTEP_HOST_DEVICE const Optics<Real>& optics_in() const {
        if constexpr (std::is_same_v<Real, float>) {
            return single_optics;
        } else {
            return optics;
        }
    }

    template <class Real>
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real* coordinate(int index, int bunch) const {
        return static_cast<Real*>(coordinates) + (std::int64_t(index) * own_bunches + bunch - first_own) * stride;
    }

    template <class Real>
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Moments<Real>* moments_of_tiles(int bunch) const {
        return static_cast<Moments<Real>*>(tile_moments) + std::int64_t(bunch - first_own) * tiles;
    }

    template <class Real>
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real* force(int bunch, int part) const {
        return static_cast<Real*>(forces) + (std::int64_t(bunch) * component::count + part) * row;
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE std::int64_t deposit_at(int bunch, int kind) const {
        return (std::int64_t(bunch) * deposits + kind) * row;
    }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool is_divided() const { return own_bunches < bunches; }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool is_point() const { return particles == 1; }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool is_deposited(int kind) const {
        return !is_point() && (kind == 0 || acts[kind]);
    }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE int profile_length() const { return 1 + 2 * nodes; }

    /// Before turn 0, the slots that have not been written yet hold the initial charges and no offsets.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Pickup& pickup(int turns_back, int bunch) const {
        const int slot = clock->pickup_slot - turns_back;
        return pickups[std::int64_t(slot < 0 ? slot + history : slot) * bunches + bunch];
    }
};

} // namespace lockstep::beams
