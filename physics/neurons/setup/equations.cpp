#include "engine/compute/register_writer.hpp"
#include "physics/neurons/setup/setup.hpp"

#include <fmt/core.h>

namespace lockstep::neurons {
namespace {

using Program = std::vector<bytecode::Instruction>;

/// Writes the definitions that the results rest on, and then the results.
Part write_routine(const std::vector<Program>& results, const CustomSettings& custom, RegisterLayout at,
                   bytecode::RegisterWriter& writer) {
    std::vector<bool> is_needed(at.first_free());
    const auto need_variables_of = [&](const Program& program) {
        for (const bytecode::Instruction& instruction : program) {
            if (instruction.operation == bytecode::Operation::variable) {
                is_needed[instruction.slot] = true;
            }
        }
    };
    std::for_each(results.begin(), results.end(), need_variables_of);
    for (int definition = at.definitions - 1; definition >= 0; --definition) {
        if (is_needed[at.definition(definition)]) {
            need_variables_of(custom.definitions[definition].value.program());
        }
    }
    const auto first = int(writer.code().size());
    for (int definition = 0; definition < at.definitions; ++definition) {
        if (is_needed[at.definition(definition)]) {
            writer.assign(at.definition(definition), custom.definitions[definition].value.program());
        }
    }
    for (std::size_t result = 0; result < results.size(); ++result) {
        writer.assign(at.result(int(result)), results[result]);
    }
    return {first, int(writer.code().size()) - first};
}

} // namespace

EquationsSetup write_equations(const CustomSettings& custom) {
    const RegisterLayout at{int(custom.state.size()), int(custom.constants.size()), int(custom.definitions.size())};
    std::vector<Program> rates;
    std::vector<Program> resets;
    for (int variable = 0; variable < at.variables; ++variable) {
        const Program unchanged{{bytecode::Operation::variable, 0, std::uint32_t(variable)}};
        rates.push_back(custom.rates.contains(variable) ? custom.rates.at(variable).program() : Formula().program());
        resets.push_back(custom.resets.contains(variable) ? custom.resets.at(variable).program() : unchanged);
    }
    bytecode::RegisterWriter writer(at.first_free());
    Equations equations{at, 0, !custom.resets.empty()};
    equations.routines = {write_routine(rates, custom, at, writer),
                          write_routine({custom.spike.value_or(Formula()).program()}, custom, at, writer),
                          write_routine(resets, custom, at, writer)};
    for (const int variable : custom.held) {
        equations.held |= 1U << variable;
    }
    if (writer.registers() > most_registers) {
        throw InputError(fmt::format("the equations need {} values at once, and there is room for {}",
                                     writer.registers(), most_registers),
                         "a variable takes 4, and a constant or a definition 1");
    }
    return {equations, writer.code(), writer.registers()};
}

} // namespace lockstep::neurons
