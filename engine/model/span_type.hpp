#pragma once

#include "engine/model/schedule.hpp"
#include "engine/scenario/units.hpp"
#include "engine/scenario/values.hpp"

namespace lockstep {

/// A time, or a count such as `100 steps`.
inline Type<Span> span(const std::string& unit, bool may_be_zero = false) {
    const Range times = may_be_zero ? not_negative : positive;
    const Range counts{may_be_zero ? 0.0 : 1.0};
    return {{Shape::Kind::any_of, unit, {}, {}, {quantity(unit, times).shape, {Shape::Kind::count, "steps", counts}}},
            [=](Node& node, Span& value, Reading& reading) {
                const auto written = split_quantity(node.text);
                const bool in_steps = written && (written->unit == "steps" || written->unit == "step");
                value = in_steps ? Span{maths::infinity, whole_number(written->number, counts)}
                                 : Span{read_quantity(node, unit, reading, times)};
            }};
}

} // namespace lockstep
