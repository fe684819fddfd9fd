#pragma once

#include "engine/compute/arrays.hpp"
#include "engine/compute/bytecode.hpp"
#include "engine/compute/variates.hpp"

namespace lockstep::test {

/// What the functions that both back ends share give for one argument.
struct Evaluations {
    PhiloxWords words;
    std::array<double, 14> portable;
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
        const PhiloxWords words = philox({std::uint32_t(index), 1, 2, 3}, 0x0123456789abcdef);
        results[index] = {words,
                          {exp(-x), inverse_cbrt(x), phasor(x).cos, phasor(x).sin, exp(-single), inverse_cbrt(single),
                           phasor(single).cos, phasor(single).sin, maths::portable::log(x),
                           maths::portable::log(single), sine(x), sine(single), normals<maths::Portable>(words)[1],
                           stable_variate(words[0], words[1], 1.5F, 0, 30)},
                          bytecode::evaluate(program, length, &x)};
    });
    return download(backend, results, count);
}

std::vector<Evaluations> evaluate_on_gpu(const std::vector<bytecode::Instruction>& formula, int count);

/// Of Philox on the GPU, over 16 million counters.
int differences_from_curand();

} // namespace lockstep::test
