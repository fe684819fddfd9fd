#pragma once

#include "engine/compute/poisson.hpp"
#include "engine/compute/variates.hpp"
#include "physics/neurons/method/block.hpp"

namespace lockstep::neurons {

/// The parameters of an input.
namespace input {
enum : int {
    mean = 0, ///< of a current, or of a Poisson number
    spread = 1,
    weight = 1,
    count = 2,
};
} // namespace input

/// Inputs are taken in the middle of a step.
LOCKSTEP_HOST_DEVICE double input_time(Step step, double step_length) {
    return (step - 0.5) * step_length;
}

LOCKSTEP_HOST_DEVICE bool acts(const Input& input, Step step) {
    return step >= input.first_step && step <= input.last_step;
}

/// The draw is named by the interval, so there is nothing to hold from step to step.
template <class Block>
LOCKSTEP_HOST_DEVICE void add_noise(const Block& block, const Input& noise, Step step, Drive<Block>& drive) {
    using Real = typename Block::Real;
    typename Block::template Row<std::uint32_t> for_radius;
    typename Block::template Row<std::uint32_t> for_angle;
    block.draw(for_radius, noise.key, (step - 1) / noise.interval, 0);
    block.draw(for_angle, noise.key, (step - 1) / noise.interval, 1);
    const Real* mean = block.parameter(noise.parameters + input::mean);
    const Real* spread = block.parameter(noise.parameters + input::spread);
    block.each([&](int lane) {
        const float normal = normal_pair<maths::Portable>(for_radius[lane], for_angle[lane]).cos;
        drive.current[lane] += maths::fma(spread[lane], Real(normal), mean[lane]);
    });
}

template <class Block>
LOCKSTEP_HOST_DEVICE void add_currents(const Block& block, Step step, Drive<Block>& drive) {
    using Real = typename Block::Real;
    const Part currents = block.population.currents;
    for (int index = currents.first; index < currents.end(); ++index) {
        const Input& input = block.network.inputs[index];
        if (!acts(input, step)) {
            continue;
        }
        if (input.type == Input::Type::noise) {
            add_noise(block, input, step, drive);
            continue;
        }
        const double time = input_time(step, block.network.step);
        const Real amplitude = Block::has(feature::formulas) && input.formula.exists()
                                   ? Real(input.formula(&time))
                                   : *block.parameter(input.parameters + input::mean);
        block.each([&](int lane) { drive.current[lane] += amplitude; });
    }
}

template <class Block, class Row>
LOCKSTEP_HOST_DEVICE void look_up_poisson_numbers(const Block& block, const Input& input, Step step, Row& numbers) {
    typename Block::template Row<std::uint32_t> words;
    block.draw(words, input.key, step);
    const auto least = typename Block::Real(input.least_count);
    block.each([&](int lane) { numbers[lane] = least; });
    const std::uint32_t greatest = block.greatest([&](int lane) { return words[lane]; });
    const Part table = input.thresholds;
    for (int index = table.first; index < table.end() && block.network.thresholds[index] <= greatest; ++index) {
        const std::uint32_t threshold = block.network.thresholds[index];
        block.each([&](int lane) { numbers[lane] += words[lane] >= threshold ? 1 : 0; });
    }
}

/// Adds a Poisson number of weights to what arrives at each neuron.
template <class Block, class Row>
LOCKSTEP_HOST_DEVICE void add_poisson(const Block& block, const Input& input, Step step, Row& arriving) {
    using Real = typename Block::Real;
    Row numbers;
    if (!Block::has(feature::formulas) || input.least_count >= 0) {
        look_up_poisson_numbers(block, input, step, numbers);
    } else {
        const double time = input_time(step, block.network.step);
        const double mean = input.scale * input.formula(&time);
        block.each([&](int lane) {
            numbers[lane] =
                Real(draw_poisson(mean, {std::uint32_t(block.first + lane), std::uint32_t(step), 0}, input.key));
        });
    }
    const Real* weight = block.parameter(input.parameters + input::weight);
    block.each([&](int lane) { arriving[lane] = maths::fma(numbers[lane], weight[lane], arriving[lane]); });
}

} // namespace lockstep::neurons
