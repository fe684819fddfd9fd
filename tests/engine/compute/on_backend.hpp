#pragma once

#include "engine/compute/arrays.hpp"
#include "engine/compute/bytecode.hpp"
#include "engine/compute/philox.hpp"
#include "engine/compute/portable_maths.hpp"

namespace lockstep::test {

/// What the functions that both back ends share give for one argument.
struct Evaluations {
    PhiloxWords words;
    std::array<double, 8> portable;
    double formula;
};

template <class Backend>
std::vector<Evaluations> evaluate_on(Backend& backend, const std::vector<bytecode::Instruction>& formula, int count) {
    const auto* program = array_of<bytecode::Instruction>(backend, formula);
    auto* results = backend.template allocate<Evaluations>(count);
    const int length = int(formula.size());
    backend.for_each(count, [=] LOCKSTEP_LAMBDA(int index) {
        using namespace maths::portable;
        const double x = 0.013 * (index + 1);
        const auto single = float(x);
        results[index] = {philox({std::uint32_t(index), 1, 2, 3}, 0x0123456789abcdef),
                          {exp(-x), inverse_cbrt(x), phasor(x).cos, phasor(x).sin, exp(-single), inverse_cbrt(single),
                           phasor(single).cos, phasor(single).sin},
                          bytecode::evaluate(program, length, &x)};
    });
    return download(backend, results, count);
}

std::vector<Evaluations> evaluate_on_gpu(const std::vector<bytecode::Instruction>& formula, int count);

} // namespace lockstep::test
