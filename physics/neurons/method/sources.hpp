#pragma once

#include "physics/neurons/method/inputs.hpp"

namespace lockstep::neurons {

/// The one parameter of a `poisson_source`: the chance of a spike in a step.
namespace poisson_source {
enum : int { chance };
} // namespace poisson_source

/// The variables of a neuron's formulas, in the order of their slots. Only a source's rate has the time.
namespace neuron_variable {
enum : int { index, size, x, y, z, time, count };
} // namespace neuron_variable

/// A neuron's count of spikes is its place in its train.
template <class Block>
LOCKSTEP_HOST_DEVICE void play_trains(const Block& block, Step step, Firing<Block>& fired) {
    const Population& source = block.population;
    block.each([&](int lane) {
        const int neuron = block.first + lane;
        const std::int64_t next = source.train_starts[neuron] + source.tallies[neuron].count;
        std::int32_t due = 0;
        while (next + due < source.train_starts[neuron + 1] && source.trains[next + due] == step) {
            ++due;
        }
        fired[lane] = due;
    });
}

LOCKSTEP_HOST_DEVICE double rate_of(const Population& source, int neuron, double time) {
    const Point place = source.positions != nullptr ? source.positions[neuron] : Point();
    const std::array<double, neuron_variable::count> values{
        double(neuron), double(source.size), place.x, place.y, place.z, time};
    return source.rate(values.data());
}

/// A chance may pass 1 by rounding, as 10 kHz does at 0.1 ms.
LOCKSTEP_HOST_DEVICE bool is_chance(double chance) {
    return (chance >= 0) & (chance <= 1 + 1e-9);
}

template <class Block>
LOCKSTEP_HOST_DEVICE void toss_for_spikes(const Block& block, Step step, Firing<Block>& fired) {
    const Population& source = block.population;
    typename Block::template Row<std::uint32_t> words;
    block.draw(words, source.key, step);
    if (!Block::has(feature::formulas) || !source.rate.exists()) {
        const auto* chance = block[poisson_source::chance];
        block.each([&](int lane) { fired[lane] = unit_interval(words[lane]) < chance[lane] ? 1 : 0; });
        return;
    }
    const double time = input_time(step, block.network.step);
    const double common_rate = source.rate_is_common ? rate_of(source, 0, time) : 0;
    block.each([&](int lane) {
        const double rate = source.rate_is_common ? common_rate : rate_of(source, block.first + lane, time);
        const double chance = rate * block.network.step;
        fired[lane] = !is_chance(chance) ? diverged : unit_interval(words[lane]) < chance ? 1 : 0;
    });
}

} // namespace lockstep::neurons
