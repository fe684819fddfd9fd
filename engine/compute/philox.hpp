#pragma once

#include "engine/compute/portable.hpp"

#include <array>
#include <cstdint>

#ifdef __CUDACC__
#include <curand_philox4x32_x.h>
#endif

namespace lockstep {

using PhiloxWords = std::array<std::uint32_t, 4>;

/// Philox4x32-10 (Salmon, Moraes, Dror and Shaw 2011): four random words for a counter that the caller lays out. The
/// key is the low and the high half of the seed. Nothing is shared, so a draw depends on no thread or order.
LOCKSTEP_HOST_DEVICE PhiloxWords philox(PhiloxWords counter, std::uint64_t seed) {
    auto key_low = std::uint32_t(seed);
    auto key_high = std::uint32_t(seed >> 32);
#ifdef __CUDA_ARCH__
    const uint4 words = curand_Philox4x32_10({counter[0], counter[1], counter[2], counter[3]}, {key_low, key_high});
    return {words.x, words.y, words.z, words.w};
#else
    LOCKSTEP_UNROLL
    for (int round = 0; round < 10; ++round) {
        const std::uint64_t first = std::uint64_t(0xD2511F53) * counter[0];
        const std::uint64_t second = std::uint64_t(0xCD9E8D57) * counter[2];
        counter = {std::uint32_t(second >> 32) ^ counter[1] ^ key_low, std::uint32_t(second),
                   std::uint32_t(first >> 32) ^ counter[3] ^ key_high, std::uint32_t(first)};
        key_low += 0x9E3779B9;
        key_high += 0xBB67AE85;
    }
    return counter;
#endif
}

/// A word as a number strictly between 0 and 1.
LOCKSTEP_HOST_DEVICE double unit_interval(std::uint32_t word) {
    return (word + 0.5) * 0x1p-32;
}

} // namespace lockstep
