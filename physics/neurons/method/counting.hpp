#pragma once

#include "engine/compute/portable.hpp"

#include <cstdint>
#include <type_traits>

/// The whole numbers of a network: steps, summed weights, and places in its tables.
namespace lockstep::neurons {

/// Steps are counted from 1, and step k ends at k h.
using Step = std::int32_t;
inline constexpr Step last_possible_step = 2'000'000'000;

/// No spike acts sooner than the shortest delay, so for that long each neuron runs by itself. That is an epoch.
inline constexpr int longest_epoch = 32;

/// The integer in which arriving weights are summed, so that their order plays no part.
template <class Real>
using Quanta = std::conditional_t<std::is_same_v<Real, float>, std::int32_t, std::int64_t>;

/// Consecutive entries of a table.
struct Part {
    int first = 0;
    int count = 0;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE int end() const { return first + count; }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool holds(int entry) const { return entry >= first && entry < end(); }
};

} // namespace lockstep::neurons
