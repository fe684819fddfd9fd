#pragma once

#include "engine/compute/portable.hpp"

#include <bit>
#include <cstdint>
#include <type_traits>

namespace lockstep {

/// Adds to an integer that threads share, and returns what it held. There is no such sum of floating-point numbers,
/// since that would depend on the order.
template <class Integer>
LOCKSTEP_HOST_DEVICE Integer fetch_add(Integer& shared, std::type_identity_t<Integer> amount) {
    static_assert(std::is_same_v<Integer, std::int32_t> || std::is_same_v<Integer, std::int64_t>);
#ifdef __CUDA_ARCH__
    using Word = std::conditional_t<sizeof(Integer) == 4, unsigned, unsigned long long>;
    return Integer(atomicAdd(reinterpret_cast<Word*>(&shared), Word(amount)));
#else
    return __atomic_fetch_add(&shared, amount, __ATOMIC_RELAXED);
#endif
}

/// Raises a word that threads share to `value`, if that is greater.
LOCKSTEP_HOST_DEVICE void raise_to(std::uint64_t& shared, std::uint64_t value) {
#ifdef __CUDA_ARCH__
    if (value > *static_cast<volatile std::uint64_t*>(&shared)) {
        atomicMax(reinterpret_cast<unsigned long long*>(&shared), static_cast<unsigned long long>(value));
    }
#else
    std::uint64_t seen = __atomic_load_n(&shared, __ATOMIC_RELAXED);
    while (seen < value &&
           !__atomic_compare_exchange_n(&shared, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
#endif
}

/// Sets bits of a word that threads share, and returns what it held.
LOCKSTEP_HOST_DEVICE std::uint32_t fetch_or(std::uint32_t& shared, std::uint32_t bits) {
#ifdef __CUDA_ARCH__
    return atomicOr(&shared, bits);
#else
    return __atomic_fetch_or(&shared, bits, __ATOMIC_RELAXED);
#endif
}

/// Writes a word that threads share if it is zero, and says whether it was.
LOCKSTEP_HOST_DEVICE bool claim(std::uint32_t& shared, std::uint32_t value) {
#ifdef __CUDA_ARCH__
    return atomicCAS(&shared, 0U, value) == 0;
#else
    std::uint32_t free = 0;
    return __atomic_compare_exchange_n(&shared, &free, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
#endif
}

/// Lowers a number that threads share to `value`, if that is less, and returns what it held. Neither may be negative.
LOCKSTEP_HOST_DEVICE double fetch_min(double& shared, double value) {
#ifdef __CUDA_ARCH__
    return std::bit_cast<double>(atomicMin(reinterpret_cast<long long*>(&shared), std::bit_cast<long long>(value)));
#else
    double seen = 0;
    __atomic_load(&shared, &seen, __ATOMIC_RELAXED);
    while (value < seen &&
           !__atomic_compare_exchange(&shared, &seen, &value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
    return seen;
#endif
}

} // namespace lockstep
