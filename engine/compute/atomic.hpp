#pragma once

#include "engine/compute/portable.hpp"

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

} // namespace lockstep
