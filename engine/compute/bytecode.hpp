#pragma once

#include "engine/compute/maths.hpp"

#include <array>
#include <cstdint>

/// Formulas as programs of a stack machine, and the one evaluator that runs them on either back end.
namespace lockstep::bytecode {

// clang-format off
enum class Operation : std::uint8_t {
    constant, variable, call, choose,
    // of one value
    negate, logical_not, abs, sign, floor, ceil, round, sqrt, cbrt, exp, log, log10, log2,
    sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, sech, asinh, acosh, atanh, erf, erfc,
    // of two values
    add, subtract, multiply, divide, power, min, max, atan2, hypot, mod,
    less, less_equal, greater, greater_equal, equal, not_equal, logical_and, logical_or,
};
// clang-format on

struct Instruction {
    Operation operation = Operation::constant;
    std::uint8_t operands = 0; ///< how many values it takes from the stack
    std::uint32_t slot = 0;    ///< which variable, or which of the module's functions
    double value = 0;          ///< of a constant
};

inline constexpr int stack_size = 64;

// clang-format off
template <class Real>
LOCKSTEP_HOST_DEVICE Real apply(Operation operation, Real x) {
    switch (operation) {
    case Operation::negate: return -x;
    case Operation::logical_not: return std::isnan(x) ? x : Real(x == 0);
    case Operation::abs: return std::abs(x);
    case Operation::sign: return std::isnan(x) ? x : Real(int(x > 0) - int(x < 0));
    case Operation::floor: return std::floor(x);
    case Operation::ceil: return std::ceil(x);
    case Operation::round: return std::round(x);
    case Operation::sqrt: return std::sqrt(x);
    case Operation::cbrt: return std::cbrt(x);
    case Operation::exp: return std::exp(x);
    case Operation::log: return std::log(x);
    case Operation::log10: return std::log10(x);
    case Operation::log2: return std::log2(x);
    case Operation::sin: return std::sin(x);
    case Operation::cos: return std::cos(x);
    case Operation::tan: return std::tan(x);
    case Operation::asin: return std::asin(x);
    case Operation::acos: return std::acos(x);
    case Operation::atan: return std::atan(x);
    case Operation::sinh: return std::sinh(x);
    case Operation::cosh: return std::cosh(x);
    case Operation::tanh: return std::tanh(x);
    case Operation::sech: return 1 / std::cosh(x);
    case Operation::asinh: return std::asinh(x);
    case Operation::acosh: return std::acosh(x);
    case Operation::atanh: return std::atanh(x);
    case Operation::erf: return std::erf(x);
    case Operation::erfc: return std::erfc(x);
    default: return Real(maths::not_a_number);
    }
}

/// A NaN passes through `min`, `max` and comparisons, so that a formula cannot hide one.
template <class Real>
LOCKSTEP_HOST_DEVICE Real apply(Operation operation, Real a, Real b) {
    if (std::isnan(a) || std::isnan(b)) {
        const bool decided = (operation == Operation::logical_and && a == 0) ||
                             (operation == Operation::logical_or && std::abs(a) > 0);
        return decided ? Real(a != 0) : a + b;
    }
    switch (operation) {
    case Operation::add: return a + b;
    case Operation::subtract: return a - b;
    case Operation::multiply: return a * b;
    case Operation::divide: return a / b;
    case Operation::power: return b == 2 ? a * a : std::pow(a, b);
    case Operation::min: return maths::min(a, b);
    case Operation::max: return maths::max(a, b);
    case Operation::atan2: return std::atan2(a, b);
    case Operation::hypot: return std::hypot(a, b);
    case Operation::mod: return a - b * std::floor(a / b);
    case Operation::less: return Real(a < b);
    case Operation::less_equal: return Real(a <= b);
    case Operation::greater: return Real(a > b);
    case Operation::greater_equal: return Real(a >= b);
    case Operation::equal: return Real(a == b);
    case Operation::not_equal: return Real(a != b);
    case Operation::logical_and: return Real(a != 0 && b != 0);
    case Operation::logical_or: return Real(a != 0 || b != 0);
    default: return Real(maths::not_a_number);
    }
}
// clang-format on

/// For formulas whose module adds no function.
struct NoFunctions {
    template <class Real>
    LOCKSTEP_HOST_DEVICE Real operator()(std::uint32_t /*slot*/, const Real* /*arguments*/) const {
        return Real(maths::not_a_number);
    }
};

/// Runs a program from the formula parser, which has checked that it fits the stack. `functions(slot, arguments)`
/// computes the module's own functions.
template <class Real, class Functions = NoFunctions>
LOCKSTEP_HOST_DEVICE Real evaluate(const Instruction* program, int length, const Real* variables,
                                   const Functions& functions = {}) {
    // NOLINTBEGIN(clang-analyzer-core.*): the analyser cannot know that a program pushes before it pops
    std::array<Real, stack_size> stack;
    int height = 0;
    for (int index = 0; index < length; ++index) {
        const Instruction& step = program[index];
        height -= step.operands;
        Real* top = &stack[height++];
        if (step.operation == Operation::constant) {
            *top = Real(step.value);
        } else if (step.operation == Operation::variable) {
            *top = variables[step.slot];
        } else if (step.operation == Operation::call) {
            *top = functions(step.slot, top);
        } else if (step.operation == Operation::choose) {
            *top = std::isnan(top[0]) ? top[0] : top[top[0] != 0 ? 1 : 2];
        } else {
            *top = step.operands == 1 ? apply(step.operation, top[0]) : apply(step.operation, top[0], top[1]);
        }
    }
    return stack[0];
    // NOLINTEND(clang-analyzer-core.*)
}

} // namespace lockstep::bytecode
