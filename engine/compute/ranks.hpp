#pragma once

#include "engine/compute/portable.hpp"

#include <cstdint>

namespace lockstep {

class Transport;

/// The processes that share a run, as one of them sees them. By default a process is alone.
struct Ranks {
    int own = 0;
    int count = 1;
    int node = 0; ///< the first rank on the same machine
    Transport* transport = nullptr;

    /// The first rank prints and writes.
    [[nodiscard]] bool is_first() const { return own == 0; }
    [[nodiscard]] bool are_many() const { return count > 1; }
};

/// One rank's items, where they are dealt to the ranks in turn, like cards.
struct Hand {
    int rank = 0;
    int ranks = 1;

    /// How many of its items lie below `end`.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE std::int64_t count_below(std::int64_t end) const {
        return (end + ranks - 1 - rank) / ranks;
    }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool holds(std::int64_t item) const { return item % ranks == rank; }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE std::int64_t item_at(std::int64_t place) const { return place * ranks + rank; }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE std::int64_t place_of(std::int64_t item) const {
        return ranks == 1 ? item : item / ranks;
    }
};

inline Hand hand_of(const Ranks& ranks) {
    return {ranks.own, ranks.count};
}

} // namespace lockstep
