#pragma once

#include "physics/neurons/method/inputs.hpp"

namespace lockstep::neurons {

/// The parameters of a receptor. Over a step the neuron feels the constant `y_share y + x_share x`. The stage x is
/// scaled so that a weight adds to it as it is.
namespace receptor {
enum : int { quantum, y_decay, y_share, e_rev, x_decay, x_share, x_to_y };
} // namespace receptor

/// The weights that arrive in this step. It empties their slot of the ring.
template <class Block, class Row>
LOCKSTEP_HOST_DEVICE void collect(const Block& block, const Receptor& site, Step step, Row& arriving) {
    using Real = typename Block::Real;
    if (site.ring != nullptr) {
        auto* slot = static_cast<Quanta<Real>*>(site.ring) +
                     std::int64_t(step & site.slot_mask) * block.population.stride + block.first;
        const Real quantum = *block.parameter(site.parameters + receptor::quantum);
        block.each([&](int lane) {
            arriving[lane] = Real(slot[lane]) * quantum;
            slot[lane] = 0;
        });
    } else {
        block.each([&](int lane) { arriving[lane] = 0; });
    }
    for (int index = site.poisson_inputs.first; index < site.poisson_inputs.end(); ++index) {
        if (const Input& input = block.network.inputs[index]; acts(input, step)) {
            add_poisson(block, input, step, arriving);
        }
    }
}

/// Advances y, and x if there is one, exactly. `felt` takes what the neuron sees of them.
template <class Block, class Row>
LOCKSTEP_HOST_DEVICE void relax(const Block& block, const Receptor& site, const Row& arriving, Row& felt) {
    using Real = typename Block::Real;
    Real* y = block.state(site.row);
    const Real* y_decay = block.parameter(site.parameters + receptor::y_decay);
    const Real* y_share = block.parameter(site.parameters + receptor::y_share);
    if (site.kinetics == Receptor::Kinetics::exponential) {
        block.each([&](int lane) {
            felt[lane] = y_share[lane] * y[lane];
            y[lane] = flushed(maths::fma(y_decay[lane], y[lane], arriving[lane]));
        });
        return;
    }
    Real* x = block.state(site.row + 1);
    const Real* x_decay = block.parameter(site.parameters + receptor::x_decay);
    const Real* x_share = block.parameter(site.parameters + receptor::x_share);
    const Real* x_to_y = block.parameter(site.parameters + receptor::x_to_y);
    block.each([&](int lane) {
        const Real rising = x[lane];
        felt[lane] = maths::fma(x_share[lane], rising, y_share[lane] * y[lane]);
        y[lane] = flushed(maths::fma(x_to_y[lane], rising, y_decay[lane] * y[lane]));
        x[lane] = flushed(maths::fma(x_decay[lane], rising, arriving[lane]));
    });
}

template <class Block>
LOCKSTEP_HOST_DEVICE void advance_receptor(const Block& block, const Receptor& site, Step step, Drive<Block>& drive) {
    typename Drive<Block>::Row arriving;
    collect(block, site, step, arriving);
    if (site.kinetics == Receptor::Kinetics::delta) {
        block.each([&](int lane) { drive.jump[lane] += arriving[lane]; });
        return;
    }
    typename Drive<Block>::Row felt;
    relax(block, site, arriving, felt);
    if (!site.is_conductance) {
        block.each([&](int lane) { drive.current[lane] += felt[lane]; });
        return;
    }
    const auto* e_rev = block.parameter(site.parameters + receptor::e_rev);
    block.each([&](int lane) {
        drive.conductance[lane] += felt[lane];
        drive.current[lane] = maths::fma(felt[lane], e_rev[lane], drive.current[lane]);
    });
}

} // namespace lockstep::neurons
