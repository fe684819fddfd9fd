#pragma once

#include "engine/compute/cpu.hpp"
#include "engine/compute/lanes.hpp"
#include "engine/compute/maths.hpp"
#include "engine/compute/philox.hpp"

#include <cstring>

#ifdef __AVX2__
#include <immintrin.h>
#endif

namespace lockstep {
namespace detail {

/// A vector whose elements each hold a word in their low half. `wide_product` ignores the high halves.
#if defined(__AVX512F__)
using WideWords [[gnu::vector_size(64)]] = std::uint64_t;

inline WideWords wide_product(WideWords words, std::uint32_t factor) {
    // GCC 12 warns of its own header where there is no mask.
    return WideWords(_mm512_maskz_mul_epu32(0xff, __m512i(words), _mm512_set1_epi64(factor)));
}
#elif defined(__AVX2__)
using WideWords [[gnu::vector_size(32)]] = std::uint64_t;

inline WideWords wide_product(WideWords words, std::uint32_t factor) {
    return WideWords(_mm256_mul_epu32(__m256i(words), _mm256_set1_epi64x(factor)));
}
#else
using WideWords [[gnu::vector_size(8)]] = std::uint64_t;

inline WideWords wide_product(WideWords words, std::uint32_t factor) {
    return (words & 0xffffffff) * factor;
}
#endif

using WideCounter = std::array<WideWords, 4>;

inline WideCounter philox_round(const WideCounter& counter, const std::array<std::uint32_t, 2>& key) {
    const WideWords first = wide_product(counter[0], first_philox_factor);
    const WideWords second = wide_product(counter[2], second_philox_factor);
    return {(second >> 32) ^ counter[1] ^ key[0], second, (first >> 32) ^ counter[3] ^ key[1], first};
}

} // namespace detail

/// The words of `philox` for a row of lanes on the CPU. A compiler that vectorises `philox` itself spends as long on
/// shuffling the halves of its products as on the rest.
template <int Length>
class PhiloxLanes {
public:
    /// `counter_of(lane)` is asked up to a whole number of vectors, but never beyond `Length`.
    template <class CounterOf>
    void draw(int lanes, const PhiloxKey& key, const CounterOf counter_of) {
        const int end = maths::parts_to_cover(lanes, lanes_per_vector) * lanes_per_vector;
        for_each_lane(0, end, [=, this](int lane) { words_.set(lane, counter_of(lane)); });
        for (int first = 0; first < end; first += lanes_per_vector) {
            scramble(first, key);
        }
    }

    LOCKSTEP_HOST_DEVICE PhiloxWords operator[](int lane) const { return words_[lane]; }

private:
    static constexpr int lanes_per_vector = sizeof(detail::WideWords) / sizeof(std::uint32_t);
    static_assert(Length % lanes_per_vector == 0);

    /// The lanes in the low and in the high halves go through the rounds apart.
    void scramble(int first, const PhiloxKey& key) {
        detail::WideCounter low;
        detail::WideCounter high;
        for (int word = 0; word < 4; ++word) {
            std::memcpy(&low[word], &words_.row_of(word)[first], sizeof(low[word]));
            high[word] = low[word] >> 32;
        }
        LOCKSTEP_UNROLL
        for (const auto& round : key.rounds) {
            low = detail::philox_round(low, round);
            high = detail::philox_round(high, round);
        }
        for (int word = 0; word < 4; ++word) {
            const detail::WideWords both = (low[word] & 0xffffffff) | high[word] << 32;
            std::memcpy(&words_.row_of(word)[first], &both, sizeof(both));
        }
    }

    alignas(64) Lanes<PhiloxWords, std::uint32_t, Length> words_;
};

} // namespace lockstep
