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

    /// The same with one `chore` beside the loop.
    template <class Body, class Chore>
    void each(int count, const Body& body, const Chore& chore) const {
        chore();
        each(count, body);
    }

    /// Of values that are not negative, or that are added up.
    template <class Value, class Operation>
    [[nodiscard]] double combine(int count, const Value& value, const Operation& operation) const {
        double result = 0;
        each(count, [&](int index) { result = operation(result, value(index)); });
        return result;
    }

    /// Several of those side by side. For each item below `count`, `store(item, result)` gets all `value(item, term)`,
    /// for terms below `terms(item)`, joined by `join(item, a, b)`.
    template <class Terms, class Value, class Join, class Store>
    void combine_each(int count, const Terms& terms, const Value& value, const Join& join, const Store& store) const {
        each(count, [&](int item) {
            decltype(value(0, 0)) result{};
            each(terms(item), [&](int term) { result = join(item, result, value(item, term)); });
            store(item, result);
        });
    }
};

} // namespace lockstep
