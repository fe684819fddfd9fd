#pragma once

#include <algorithm>
#include <vector>

namespace lockstep {

/// The middle one of some values, or the greater of the two in the middle.
inline double median(std::vector<double> values) {
    const auto middle = values.begin() + std::ptrdiff_t(values.size() / 2);
    std::nth_element(values.begin(), middle, values.end());
    return *middle;
}

} // namespace lockstep
