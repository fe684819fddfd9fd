#pragma once

#include "engine/model/schedule.hpp"
#include "engine/scenario/units.hpp"
#include "engine/scenario/values.hpp"

namespace lockstep {

/// A time, or a count such as `100 steps`. A model with no unit of time takes only the count.
inline Type<Span> span(const std::string& unit, bool may_be_zero = false) {
    const Range times = may_be_zero ? not_negative : positive;
    const Range counts{may_be_zero ? 0.0 : 1.0};
    const Shape of_count{Shape::Kind::count, "steps", counts};
    return {unit.empty() ? of_count : Shape{Shape::Kind::any_of, unit, {}, {}, {quantity(unit, times).shape, of_count}},
            [=](Node& node, Span& value, Reading& reading) {
                const auto written = split_quantity(node.text);
                const bool in_steps = written && (written->unit == "steps" || written->unit == "step");
                if (!in_steps && unit.empty()) {
                    throw InputError("expected a count of steps, found " + node.described(),
                                     "this model has no time; write it as in 100 steps");
                }
                value = in_steps ? Span{maths::infinity, whole_number(written->number, counts)}
                                 : Span{read_quantity(node, unit, reading, times)};
            }};
}

} // namespace lockstep
