#pragma once

#include "engine/compute/portable.hpp"

#include <array>
#include <cstdint>

namespace lockstep {

using PhiloxWords = std::array<std::uint32_t, 4>;

namespace detail {

inline constexpr std::uint32_t first_philox_factor = 0xD2511F53;
inline constexpr std::uint32_t second_philox_factor = 0xCD9E8D57;

#if defined(__CUDA_ARCH__) && (__CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900)
/// A word that Philox multiplies. On these GPUs a product of doubles is cheaper than a wide product of integers. So the
/// word is held as the denormal double with the same bits, whose product with a fraction is exact until it is cut off.
struct Multiplicand {
    double denormal;

    static __device__ __forceinline__ Multiplicand of(std::uint32_t word) { return {__longlong_as_double(word)}; }
    [[nodiscard]] __device__ __forceinline__ std::uint32_t word() const { return __double2loint(denormal); }

    [[nodiscard]] __device__ __forceinline__ Multiplicand high_product(std::uint32_t factor, std::uint32_t mask) const {
        return {__longlong_as_double(__double_as_longlong(__dmul_rz(denormal, factor * 0x1p-32)) ^ mask)};
    }
};
#else
struct Multiplicand {
    std::uint32_t value;

    static LOCKSTEP_HOST_DEVICE Multiplicand of(std::uint32_t word) { return {word}; }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE std::uint32_t word() const { return value; }

    /// The high word of its product with `factor`, with the bits of `mask` flipped.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Multiplicand high_product(std::uint32_t factor, std::uint32_t mask) const {
        return {std::uint32_t(std::uint64_t(factor) * value >> 32) ^ mask};
    }
};
#endif

} // namespace detail

/// The keys of the ten rounds, from the low and the high half of a seed. A kernel that is given these need not form
/// them.
struct PhiloxKey {
    std::array<std::array<std::uint32_t, 2>, 10> rounds{};

    LOCKSTEP_HOST_DEVICE PhiloxKey(std::uint64_t seed = 0) {
        LOCKSTEP_UNROLL
        for (std::uint32_t round = 0; round < 10; ++round) {
            rounds[round] = {std::uint32_t(seed) + round * 0x9E3779B9, std::uint32_t(seed >> 32) + round * 0xBB67AE85};
        }
    }
};

/// Philox4x32-10 (Salmon, Moraes, Dror and Shaw 2011): four random words for a counter that the caller lays out.
/// Nothing is shared, so a draw depends on no thread or order.
LOCKSTEP_HOST_DEVICE PhiloxWords philox(PhiloxWords counter, const PhiloxKey& key) {
    constexpr std::uint32_t first_factor = detail::first_philox_factor;
    constexpr std::uint32_t second_factor = detail::second_philox_factor;
    auto first = detail::Multiplicand::of(counter[0]);
    auto second = detail::Multiplicand::of(counter[2]);
    LOCKSTEP_UNROLL
    for (int round = 0; round < 10; ++round) {
        const auto next_first = second.high_product(second_factor, counter[1] ^ key.rounds[round][0]);
        const auto next_second = first.high_product(first_factor, counter[3] ^ key.rounds[round][1]);
        counter[1] = second_factor * second.word();
        counter[3] = first_factor * first.word();
        first = next_first;
        second = next_second;
    }
    return {first.word(), counter[1], second.word(), counter[3]};
}

/// A word as a number strictly between 0 and 1.
LOCKSTEP_HOST_DEVICE double unit_interval(std::uint32_t word) {
    return (word + 0.5) * 0x1p-32;
}

} // namespace lockstep
