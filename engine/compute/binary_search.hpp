#pragma once

#include "engine/compute/portable.hpp"

namespace lockstep {

/// The first index from `first` to below `end` for which `holds`, or `end`. From there on it must hold for all.
template <class Index, class Test>
LOCKSTEP_HOST_DEVICE Index first_where(Index first, Index end, const Test& holds) {
    while (first < end) {
        const Index middle = first + (end - first) / 2;
        const bool is_there = holds(middle);
        first = is_there ? first : middle + 1;
        end = is_there ? middle : end;
    }
    return first;
}

/// The last such index, or `first`. Up to there it must hold for all.
template <class Index, class Test>
LOCKSTEP_HOST_DEVICE Index last_where(Index first, Index end, const Test& holds) {
    return first_where(first + 1, end, [&](Index index) { return !holds(index); }) - 1;
}

} // namespace lockstep
