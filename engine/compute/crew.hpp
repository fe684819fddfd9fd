#pragma once

#include "engine/compute/portable.hpp"

/// A crew does one small job in stages: on the CPU it is one thread, and on the GPU one block. Every member calls each
/// function. `each` shares out a loop, and what it wrote is seen by all when it returns. `combine` gives all the same
/// result, in an order that is fixed for a back end.
namespace lockstep {

struct LoneCrew {
    template <class Body>
    void each(int count, const Body& body) const {
        for (int index = 0; index < count; ++index) {
            body(index);
        }
    }

    /// Of values that are not negative, or that are added up.
    template <class Value, class Operation>
    [[nodiscard]] double combine(int count, const Value& value, const Operation& operation) const {
        double result = 0;
        each(count, [&](int index) { result = operation(result, value(index)); });
        return result;
    }
};

} // namespace lockstep
