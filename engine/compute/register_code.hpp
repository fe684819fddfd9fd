#pragma once

#include "engine/compute/bytecode.hpp"

/// Formulas that run inside a step. Their bytecode is rewritten so that each operation names its operands, which halves
/// the instructions, and each then runs over a block of lanes. The arithmetic is `bytecode::Portable`.
namespace lockstep::bytecode {

/// `result = operation(a, b, c)`, of registers. `constant` sets it to `value`, and `variable` copies `a`.
struct Assignment {
    Operation operation = Operation::constant;
    std::uint8_t operands = 0;
    std::uint16_t result = 0;
    std::uint16_t a = 0;
    std::uint16_t b = 0;
    std::uint16_t c = 0;
    double value = 0;
};

/// The result of an assignment that is not a constant. It is one instruction where `operation` is a known sum or
/// product.
template <class Real>
LOCKSTEP_HOST_DEVICE Real compute(Operation operation, int operands, Real a, Real b, Real c) {
    switch (operation) {
    case Operation::variable:
        return a;
    case Operation::add:
        return a + b;
    case Operation::subtract:
        return a - b;
    case Operation::multiply:
        return a * b;
    case Operation::divide:
        return a / b;
    case Operation::choose:
        return choose(a, b, c);
    default:
        return operands == 1 ? Portable::apply(operation, a) : Portable::apply(operation, a, b);
    }
}

namespace detail {

template <class Real>
LOCKSTEP_OUT_OF_LINE Real compute_seldom(Operation operation, int operands, Real a, Real b, Real c) {
    return compute(operation, operands, a, b, c);
}

/// Gives the operation a loop of its own if it is this one, so that the loop vectorises.
template <Operation Known, class Lanes, class Register>
LOCKSTEP_HOST_DEVICE bool assign_if(const Assignment& step, const Lanes& lanes, Register* registers) {
    if (step.operation != Known) {
        return false;
    }
    Register& result = registers[step.result];
    const Register& a = registers[step.a];
    const Register& b = registers[step.b];
    const Register& c = registers[step.c];
    lanes.each(
        [&](int lane) { result[lane] = compute(Known, Known < Operation::add ? 1 : 2, a[lane], b[lane], c[lane]); });
    return true;
}

template <Operation... Common, class Lanes, class Register>
LOCKSTEP_HOST_DEVICE bool assign_if_any(const Assignment& step, const Lanes& lanes, Register* registers) {
    return (assign_if<Common>(step, lanes, registers) || ...);
}

} // namespace detail

/// Runs assignments on registers that hold a value for each lane. `lanes.each(body)` calls `body(lane)` for each.
template <class Lanes, class Register>
LOCKSTEP_OUT_OF_LINE void execute(const Assignment* code, int length, const Lanes lanes, Register* registers) {
    using Op = Operation;
    using Real = typename Register::value_type;
    for (int index = 0; index < length; ++index) {
        const Assignment step = code[index];
        Register& result = registers[step.result];
        if (step.operation == Op::constant) {
            lanes.each([&](int lane) { result[lane] = Real(step.value); });
        } else if (!detail::assign_if_any<Op::multiply, Op::subtract, Op::add, Op::divide, Op::negate, Op::exp,
                                          Op::exprel, Op::greater_equal, Op::greater, Op::less, Op::variable,
                                          Op::choose, Op::min, Op::max, Op::tanh>(step, lanes, registers)) {
            lanes.each([&](int lane) {
                result[lane] = detail::compute_seldom(step.operation, step.operands, registers[step.a][lane],
                                                      registers[step.b][lane], registers[step.c][lane]);
            });
        }
    }
}

} // namespace lockstep::bytecode
