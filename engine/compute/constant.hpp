#pragma once

#include <type_traits>

namespace lockstep {

/// Calls `use` with `value`, which is below `Count`, as a constant that can be a template's argument.
template <int Count, class Use>
decltype(auto) with_constant(int value, const Use& use) {
    if constexpr (Count > 1) {
        if (value < Count - 1) {
            return with_constant<Count - 1>(value, use);
        }
    }
    return use(std::integral_constant<int, Count - 1>());
}

} // namespace lockstep
