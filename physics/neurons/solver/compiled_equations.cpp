#include "physics/neurons/solver/compiled_equations.hpp"

#include <fmt/core.h>

namespace lockstep::neurons {
namespace {

std::string statement(const bytecode::Assignment& step) {
    if (step.operation == bytecode::Operation::constant) {
        return fmt::format("r[{}][0] = Real(std::bit_cast<double>({}UL));\n", step.result,
                           std::bit_cast<std::uint64_t>(step.value));
    }
    return fmt::format("r[{}][0] = bytecode::compute(bytecode::Operation({}), {}, r[{}][0], r[{}][0], r[{}][0]);\n",
                       step.result, int(step.operation), step.operands, step.a, step.b, step.c);
}

/// The members of a struct that can stand for `Interpreter`.
std::string members_for(const EquationsSetup& written) {
    const RegisterLayout at = written.equations.layout;
    std::string routines;
    for (std::size_t routine = 0; routine < written.equations.routines.size(); ++routine) {
        const Part part = written.equations.routines[routine];
        routines += fmt::format("if (routine == Routine({})) {{\n", routine);
        for (int index = part.first; index < part.end(); ++index) {
            routines += statement(written.code[index]);
        }
        routines += "}\n";
    }
    return fmt::format(
        "static constexpr int registers = {};\n"
        "RegisterLayout layout() const {{ return {{{}, {}, {}}}; }}\n"
        "template <class Real>\n"
        "LOCKSTEP_HOST_DEVICE void run(Routine routine, NeuronLanes<1>, std::array<Real, 1>* r) const {{\n{}}}\n",
        written.registers, at.variables, at.constants, at.definitions, routines);
}

} // namespace

bool is_worth_compiling(const Setup& setup) {
    constexpr double compiling = 2;        // s
    constexpr double latency = 150e-9;     // of one operation
    constexpr double per_neuron = 2.5e-12; // of one operation, where the GPU is full
    double slowest = 0;
    double in_all = 0;
    for (const PopulationSetup& cells : setup.populations) {
        if (cells.equations) {
            const double operations =
                4.0 * cells.population.substeps * cells.equations->equations.routines[int(Routine::rates)].count;
            slowest = std::max(slowest, operations * latency);
            in_all += operations * per_neuron * cells.population.size;
        }
    }
    return std::max(slowest, in_all) * setup.end > compiling;
}

std::string repertoire_source(const Setup& setup, unsigned features) {
    std::map<std::string, std::string> labels; // populations of one type share their code
    int index = 0;
    for (const PopulationSetup& cells : setup.populations) {
        if (cells.equations) {
            labels[members_for(*cells.equations)] += fmt::format("case {}: ", index++);
        }
    }
    std::string structs;
    std::string cases;
    for (const auto& [members, label] : labels) {
        structs += fmt::format("struct Equations{} {{\n{}}};\n", ++index, members);
        cases += fmt::format("{}return use(Equations{}());\n", label, index);
    }
    return fmt::format("{}struct Compiled {{\n"
                       "static constexpr unsigned features = {};\n"
                       "template <class Use>\n"
                       "static LOCKSTEP_HOST_DEVICE void with_equations(const Network&, int index, const Use& use) {{\n"
                       "switch (index) {{\n{}}}\n}}\n}};\n",
                       structs, features, cases);
}

} // namespace lockstep::neurons
