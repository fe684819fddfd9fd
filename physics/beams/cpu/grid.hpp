#pragma once

#include "engine/compute/atomic.hpp"
#include "engine/compute/cpu.hpp"
#include "physics/beams/method/tracking.hpp"

#include <utility>

/// What passes between a chunk of particles and their bunch's grid. The loops that touch the grid go a particle at a
/// time. To keep them short, they move both ends of a slice at once, and leave the arithmetic to loops that vectorise.
namespace lockstep::beams::cpu {

inline constexpr int chunk = 256; ///< particles that go through the loops of a turn together

/// What belongs to a slice's own node and to the next.
template <class T>
using Ends = std::array<T, 2>;

template <class Real>
struct Places {
    std::array<int, chunk> nodes;
    std::array<Real, chunk> beyond;

    template <class PlaceOf>
    void find(int count, const PlaceOf place_of) {
        for_each_lane(0, count, [=, this](int lane) {
            const GridPlace<Real> place = place_of(lane);
            nodes[lane] = place.node;
            beyond[lane] = place.beyond;
        });
    }
};

/// The wakes' forces on a chunk. A component that does not act stays zero.
template <class Real>
class ChunkForces {
public:
    void fetch(const Machine& machine, const BunchPass<Real> pass, const Real* tau, int count) {
        places_.find(count, [=](int lane) { return pass.kick_place(tau[lane]); });
        for (int part = 0; part < component::count; ++part) {
            if (machine.acts[part]) {
                fetch_ends(pass.forces(part), count, ends_[part]);
            }
        }
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real at(int lane, int part) const {
        return between_nodes(ends_[part][lane][0], ends_[part][lane][1], places_.beyond[lane]);
    }

private:
    void fetch_ends(const Real* forces, int count, std::array<Ends<Real>, chunk>& ends) const {
#pragma GCC unroll 4
        for (int lane = 0; lane < count; ++lane) {
            std::copy_n(forces + places_.nodes[lane], 2, ends[lane].begin());
        }
    }

    alignas(64) Places<Real> places_{};
    std::array<std::array<Ends<Real>, chunk>, component::count> ends_{};
};

/// What one tile deposits. Each slice keeps both its ends: if neighbours shared a node, a load would often overlap half
/// of a recent store, and stall.
template <class Real>
class TileDeposit {
public:
    explicit TileDeposit(int nodes) : slices_(nodes) {}

    /// `Kinds` has a bit for each kind of deposit.
    template <int Kinds>
    void add(const BunchPass<Real> pass, const BunchArrays<Real> particles, std::int64_t first, int count) {
        const auto for_each_kind = [](const auto& body) {
            LOCKSTEP_UNROLL
            for (int kind = 0; kind < deposits; ++kind) {
                if ((Kinds >> kind & 1) != 0) {
                    body(kind);
                }
            }
        };
        places_.find(count, [=](int lane) { return pass.deposit_place(particles[first + lane].tau); });
        for_each_kind([&](int kind) {
            for_each_lane(0, count, [=, this](int lane) {
                const auto [own, next] = pass.shares(particles[first + lane], kind, places_.beyond[lane]);
                shares_[kind][lane][0] = own;
                shares_[kind][lane][1] = next;
            });
        });
        Slice* slices = slices_.data();
        for (int lane = 0; lane < count; ++lane) {
            Slice& slice = slices[places_.nodes[lane]];
            for_each_kind([&](int kind) {
                const Ends<Fixed<Real>> share = shares_[kind][lane];
                slice[kind] = {slice[kind][0] + share[0], slice[kind][1] + share[1]};
            });
        }
    }

    /// Moves one kind to the bunch's `totals`. They are shared if another thread may add to them meanwhile.
    void hand_over(int kind, std::int64_t* totals, bool are_shared) {
        Fixed<Real> from_below = 0;
        for (std::size_t node = 0; node < slices_.size(); ++node) {
            const auto [own, next] = std::exchange(slices_[node][kind], {});
            const std::int64_t amount = own + from_below;
            from_below = next; // no particle is beyond the last node
            if (!are_shared) {
                totals[node] += amount;
            } else if (amount != 0) {
                fetch_add(totals[node], amount);
            }
        }
    }

private:
    using Slice = std::array<Ends<Fixed<Real>>, deposits>;

    alignas(64) Places<Real> places_{};
    std::array<std::array<Ends<Fixed<Real>>, chunk>, deposits> shares_{};
    std::vector<Slice> slices_;
};

} // namespace lockstep::beams::cpu
