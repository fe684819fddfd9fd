#pragma once

#include "engine/compute/register_code.hpp"

#include <vector>

namespace lockstep::bytecode {

/// Turns formulas into register code. A formula's variable is the register with the number of its slot.
class RegisterWriter {
public:
    /// Registers from `first_free` on are its own to use.
    explicit RegisterWriter(int first_free) : first_free_(first_free), registers_(first_free) {}

    /// Adds code that leaves the value of `program`, which calls no function of a module, in register `result`.
    void assign(int result, const std::vector<Instruction>& program);

    [[nodiscard]] const std::vector<Assignment>& code() const { return code_; }

    /// How many the code needs in all.
    [[nodiscard]] int registers() const { return registers_; }

private:
    std::uint16_t scratch(std::size_t height);
    void operate(const Instruction& instruction);
    void raise(int exponent);

    int first_free_;
    int registers_;
    std::vector<Assignment> code_;
    std::vector<std::uint16_t> stack_; ///< the register of each value that the stack machine would hold
};

} // namespace lockstep::bytecode
