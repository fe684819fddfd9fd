#pragma once

#include "engine/compute/philox.hpp"

#include <string_view>

namespace lockstep {

/// By FNV-1a.
inline std::array<std::uint32_t, 2> hash_of_name(std::string_view name) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const unsigned char letter : name) {
        hash = (hash ^ letter) * 0x100000001b3;
    }
    return {std::uint32_t(hash), std::uint32_t(hash >> 32)};
}

/// The seed of a named thing's own random numbers, which so stay the same when other things are added.
inline std::uint64_t key_for(std::uint64_t seed, std::string_view name) {
    const std::array<std::uint32_t, 2> hash = hash_of_name(name);
    const PhiloxWords words = philox({hash[0], hash[1], 0, 0}, seed);
    return std::uint64_t(words[1]) << 32 | words[0];
}

} // namespace lockstep
