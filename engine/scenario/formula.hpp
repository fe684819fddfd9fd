#pragma once

#include "engine/compute/bytecode.hpp"

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

/// The names that a formula may use, beside `pi` and the usual functions.
struct Scope {
    struct Function {
        std::string name;
        int arguments = 1;
    };

    std::map<std::string, double, std::less<>> constants{}; ///< NaN for one whose own error has been reported
    std::vector<std::string> variables{};                   ///< in the order in which their values are passed
    std::vector<Function> functions{};                      ///< the module's own, in the order of their slots
};

/// A formula, parsed once to bytecode.
class Formula {
public:
    Formula() : Formula(0.0) {}
    explicit Formula(double constant);

    /// Parses `text`, which may start with `=`. Throws an InputError with the offset of the mistake.
    Formula(std::string_view text, const Scope& scope);

    [[nodiscard]] double operator()(std::span<const double> variables = {}) const {
        return bytecode::evaluate(program_.data(), int(program_.size()), variables.data());
    }

    [[nodiscard]] bool uses_variable(std::size_t slot) const;
    [[nodiscard]] const std::vector<bytecode::Instruction>& program() const { return program_; }

private:
    std::vector<bytecode::Instruction> program_;
};

/// Whether a formula can refer to something of this name.
bool is_formula_name(std::string_view name);

} // namespace lockstep
