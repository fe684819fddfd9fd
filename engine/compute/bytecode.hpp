#pragma once

#include "engine/compute/portable_functions.hpp"

#include <array>
#include <cstdint>

/// Formulas as programs of a stack machine, and the one evaluator that runs them on either back end.
namespace lockstep::bytecode {

// clang-format off
enum class Operation : std::uint8_t {
    constant, variable, call, choose,
    // of one value
    negate, logical_not, abs, sign, floor, ceil, round, sqrt, cbrt, exp, exprel, log, log10, log2,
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
/// The operations that are exactly rounded.
template <class Real>
LOCKSTEP_HOST_DEVICE Real apply_exact(Operation operation, Real x) {
    switch (operation) {
    case Operation::negate: return -x;
    case Operation::logical_not: return std::isnan(x) ? x : Real(x == 0);
    case Operation::abs: return std::abs(x);
    case Operation::sign: return std::isnan(x) ? x : Real(int(x > 0) - int(x < 0));
    case Operation::floor: return std::floor(x);
    case Operation::ceil: return std::ceil(x);
    case Operation::round: return std::round(x);
    case Operation::sqrt: return std::sqrt(x);
    default: return Real(maths::not_a_number);
    }
}

/// A NaN passes through `min`, `max` and comparisons, so that a formula cannot hide one.
template <class Real>
LOCKSTEP_HOST_DEVICE Real apply_exact(Operation operation, Real a, Real b) {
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
    case Operation::min: return a < b ? a : b;
    case Operation::max: return a > b ? a : b;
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

/// The other operations, from the C library of the back end.
struct Libm {
    template <class Real>
    static LOCKSTEP_HOST_DEVICE Real apply(Operation operation, Real x) {
        switch (operation) {
        case Operation::cbrt: return std::cbrt(x);
        case Operation::exp: return std::exp(x);
        case Operation::exprel: return x == 0 ? 1 : std::expm1(x) / x;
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
        default: return apply_exact(operation, x);
        }
    }

    template <class Real>
    static LOCKSTEP_HOST_DEVICE Real apply(Operation operation, Real a, Real b) {
        const bool has_nan = std::isnan(a) || std::isnan(b);
        switch (operation) {
        case Operation::power: return has_nan ? a + b : b == 2 ? a * a : std::pow(a, b);
        case Operation::atan2: return std::atan2(a, b);
        case Operation::hypot: return has_nan ? a + b : std::hypot(a, b);
        default: return apply_exact(operation, a, b);
        }
    }
};

/// The same, with the same bits on every back end.
struct Portable {
    template <class Real>
    static LOCKSTEP_HOST_DEVICE Real apply(Operation operation, Real x) {
        namespace own = maths::portable;
        const Real turns = x * Real(0.5 / maths::pi);
        switch (operation) {
        case Operation::cbrt: return own::cbrt(x);
        case Operation::exp: return own::whole_range_exp(x);
        case Operation::exprel: return x > own::detail::exp_limit<Real> ? own::whole_range_exp(x) / x : own::exprel(x);
        case Operation::log: return own::whole_range_log(x);
        case Operation::log10: return own::whole_range_log(x) * std::numbers::log10e_v<Real>;
        case Operation::log2: return own::whole_range_log(x) * std::numbers::log2e_v<Real>;
        case Operation::sin: return own::sine(turns);
        case Operation::cos: return own::phasor(turns).cos;
        case Operation::tan: return own::phasor(turns).sin / own::phasor(turns).cos;
        case Operation::asin: return own::atan(x / std::sqrt((1 - x) * (1 + x)));
        case Operation::acos: return 2 * own::atan(std::sqrt((1 - x) / (1 + x)));
        case Operation::atan: return own::atan(x);
        case Operation::sinh: return (own::expm1(x) - own::expm1(-x)) / 2;
        case Operation::cosh: return own::cosh(x);
        case Operation::tanh: return own::tanh(x);
        case Operation::sech: return 1 / own::cosh(x);
        case Operation::asinh: return own::asinh(x);
        case Operation::acosh: return own::asinh(std::sqrt(x - 1) * std::sqrt(x + 1));
        case Operation::atanh: return (own::log1p(x) - own::log1p(-x)) / 2;
        case Operation::erf: return own::erf(x);
        case Operation::erfc: return own::erfc(x);
        default: return apply_exact(operation, x);
        }
    }

    template <class Real>
    static LOCKSTEP_HOST_DEVICE Real apply(Operation operation, Real a, Real b) {
        const bool has_nan = std::isnan(a) || std::isnan(b);
        switch (operation) {
        case Operation::power: return has_nan ? a + b : maths::portable::pow(a, b);
        case Operation::atan2: return has_nan ? a + b : maths::portable::atan2(a, b);
        case Operation::hypot: return has_nan ? a + b : maths::portable::hypot(a, b);
        default: return apply_exact(operation, a, b);
        }
    }
};
// clang-format on

template <class Real>
LOCKSTEP_HOST_DEVICE Real choose(Real condition, Real if_true, Real if_false) {
    return std::isnan(condition) ? condition : condition != 0 ? if_true : if_false;
}

/// For formulas whose module adds no function.
struct NoFunctions {
    template <class Real>
    LOCKSTEP_HOST_DEVICE Real operator()(std::uint32_t /*slot*/, const Real* /*arguments*/) const {
        return Real(maths::not_a_number);
    }
};

/// Runs a program from the formula parser, which has checked that it fits the stack. `functions(slot, arguments)`
/// computes the module's own functions.
template <class Library = Libm, class Real, class Functions = NoFunctions>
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
            *top = choose(top[0], top[1], top[2]);
        } else {
            *top = step.operands == 1 ? Library::apply(step.operation, top[0])
                                      : Library::apply(step.operation, top[0], top[1]);
        }
    }
    return stack[0];
    // NOLINTEND(clang-analyzer-core.*)
}

/// A formula in the memory of a back end, which gives the same bits on each. With no code it is not there.
struct Program {
    const Instruction* code = nullptr;
    int length = 0;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool exists() const { return length > 0; }

    template <class Real>
    LOCKSTEP_OUT_OF_LINE Real operator()(const Real* variables) const {
        return evaluate<Portable>(code, length, variables);
    }
};

} // namespace lockstep::bytecode
