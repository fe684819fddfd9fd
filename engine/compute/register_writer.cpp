#include "engine/compute/register_writer.hpp"

#include <algorithm>

namespace lockstep::bytecode {
namespace {

bool is_small_power(const Instruction& exponent, const Instruction& next) {
    return exponent.operation == Operation::constant && next.operation == Operation::power && exponent.value >= 2 &&
           exponent.value <= 8 && exponent.value == std::rint(exponent.value);
}

} // namespace

void RegisterWriter::assign(int result, const std::vector<Instruction>& program) {
    for (std::size_t index = 0; index < program.size(); ++index) {
        const Instruction& instruction = program[index];
        if (instruction.operation == Operation::variable) {
            stack_.push_back(std::uint16_t(instruction.slot));
        } else if (index + 1 < program.size() && is_small_power(instruction, program[index + 1])) {
            raise(int(instruction.value));
            ++index;
        } else {
            operate(instruction);
        }
    }
    if (stack_.back() >= first_free_) {
        code_.back().result = std::uint16_t(result);
    } else {
        code_.push_back({Operation::variable, 1, std::uint16_t(result), stack_.back()});
    }
    stack_.clear();
}

std::uint16_t RegisterWriter::scratch(std::size_t height) {
    registers_ = std::max(registers_, first_free_ + int(height) + 1);
    return std::uint16_t(first_free_ + height);
}

void RegisterWriter::operate(const Instruction& instruction) {
    std::array<std::uint16_t, 3> operands{};
    std::copy(stack_.end() - instruction.operands, stack_.end(), operands.begin());
    stack_.resize(stack_.size() - instruction.operands);
    stack_.push_back(scratch(stack_.size()));
    code_.push_back({instruction.operation, instruction.operands, stack_.back(), operands[0], operands[1], operands[2],
                     instruction.value});
}

/// As products, which vectorise.
void RegisterWriter::raise(int exponent) {
    const std::uint16_t base = stack_.back();
    std::uint16_t power = base;
    for (int factors = 2; factors <= exponent; ++factors) {
        const std::uint16_t product = scratch(stack_.size() - (factors == exponent ? 1 : 0));
        code_.push_back({Operation::multiply, 2, product, power, base});
        power = product;
    }
    stack_.back() = power;
}

} // namespace lockstep::bytecode
