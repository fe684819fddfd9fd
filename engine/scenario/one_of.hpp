#pragma once

#include "engine/scenario/keys.hpp"
#include "engine/scenario/text.hpp"

namespace lockstep {

/// A map that must have at least `least` of some keys, and may have no more than one.
template <class T>
Type<T> with_one_of(const Type<T>& map, const std::vector<std::string>& keys, int least = 1) {
    return {map.shape, [=](Node& node, T& value, Reading& reading) {
                const bool is_sound = reading.attempt(node, [&] { map.read(node, value, reading); });
                const auto given = std::count_if(keys.begin(), keys.end(), [&](auto& key) { return node.find(key); });
                if (given > 1 || (is_sound && given < least)) {
                    throw InputError((given > 1 ? "give only one of " : "give one of ") + joined(keys, ", "));
                }
            }};
}

} // namespace lockstep
