#pragma once

#include "physics/neurons/method/integrate_and_fire.hpp"

namespace lockstep::neurons {

/// Runs a population's equations from their register code. Compiled equations have the same members.
struct Interpreter {
    static constexpr int registers = most_registers;

    const Equations& equations;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE RegisterLayout layout() const { return equations.layout; }

    template <int Width, class Register>
    LOCKSTEP_HOST_DEVICE void run(Routine routine, NeuronLanes<Width> lanes, Register* values) const {
        const Part part = equations.routines[int(routine)];
        bytecode::execute(equations.code + part.first, part.count, lanes, values);
    }
};

/// What a step can do, with `custom` neurons interpreted.
template <unsigned Features>
struct Interpreting {
    static constexpr unsigned features = Features;

    /// Calls `use` with what runs the equations number `index`.
    template <class Use>
    static LOCKSTEP_HOST_DEVICE void with_equations(const Network& network, int index, const Use& use) {
        use(Interpreter{network.equations[index]});
    }
};

/// One step of neurons whose equations the user wrote. Their parameters are the constants, and the row after their
/// variables says whether the condition for a spike held at the end of the last step.
template <class Block, class Runner>
class CustomStep {
public:
    using Real = typename Block::Real;
    using Row = typename Drive<Block>::Row;

    LOCKSTEP_HOST_DEVICE CustomStep(const Block& block, const Drive<Block>& drive, const Runner& runner, Row* registers)
        : block_(block), drive_(drive), runner_(runner), at_(runner.layout()),
          equations_(block.network.equations[block.population.equations]), registers_(registers),
          refractory_(block.population.refractory + block.first) {}

    LOCKSTEP_HOST_DEVICE void advance(Step step, Firing<Block>& fired) {
        load();
        const int substeps = block_.population.substeps;
        const double length = block_.network.step / substeps;
        for (int substep = 0; substep < substeps; ++substep) {
            integrate((step - 1) * block_.network.step + substep * length, length);
        }
        block_.each([&](int lane) { registers_[0][lane] += refractory_[lane] == 0 ? drive_.jump[lane] : 0; });
        run(Routine::condition, step * block_.network.step);
        test_for_spikes(fired);
        if (equations_.has_reset && block_.greatest([&](int lane) { return fired[lane]; }) > 0) {
            run(Routine::reset, step * block_.network.step);
            each_variable([&](int variable, int lane) {
                registers_[variable][lane] =
                    fired[lane] > 0 ? registers_[at_.result(variable)][lane] : registers_[variable][lane];
            });
        }
        store(fired);
    }

private:
    template <class Body>
    LOCKSTEP_HOST_DEVICE void each_variable(const Body& body) const {
        for (int variable = 0; variable < at_.variables; ++variable) {
            block_.each([&](int lane) { body(variable, lane); });
        }
    }

    LOCKSTEP_HOST_DEVICE void load() {
        each_variable([&](int variable, int lane) { registers_[variable][lane] = block_.state(variable)[lane]; });
        for (int constant = 0; constant < at_.constants; ++constant) {
            const Real* values = block_[cell::own + constant];
            block_.each([&](int lane) { registers_[at_.constant(constant)][lane] = values[lane]; });
        }
    }

    LOCKSTEP_HOST_DEVICE void run(Routine routine, double time) {
        block_.each([&](int lane) {
            registers_[at_.current()][lane] = drive_.current_at(lane, registers_[0][lane]);
            registers_[at_.time()][lane] = Real(time);
        });
        runner_.run(routine, block_, registers_);
    }

    /// One classical Runge-Kutta step.
    LOCKSTEP_HOST_DEVICE void integrate(double time, double length) {
        const std::uint32_t held = equations_.held;
        each_variable([&](int variable, int lane) {
            registers_[at_.start(variable)][lane] = registers_[variable][lane];
            registers_[at_.sum(variable)][lane] = 0;
        });
        for (int stage = 0; stage < 4; ++stage) {
            run(Routine::rates, time + (stage == 0 ? 0 : stage == 3 ? length : length / 2));
            const Real weight = stage == 0 || stage == 3 ? 1 : 2;
            const auto reach = Real(stage == 3 ? length / 6 : stage == 2 ? length : length / 2);
            each_variable([&](int variable, int lane) {
                const bool stands_still = ((held >> variable & 1) != 0) & (refractory_[lane] > 0);
                const Real rate = stands_still ? 0 : registers_[at_.result(variable)][lane];
                const Real sum = maths::fma(weight, rate, registers_[at_.sum(variable)][lane]);
                registers_[at_.sum(variable)][lane] = sum;
                registers_[variable][lane] =
                    maths::fma(reach, stage == 3 ? sum : rate, registers_[at_.start(variable)][lane]);
            });
        }
    }

    LOCKSTEP_HOST_DEVICE void test_for_spikes(Firing<Block>& fired) {
        Real* held_before = block_.state(at_.variables);
        const Real* refractory_steps = block_[cell::refractory_steps];
        const bool has_reset = equations_.has_reset;
        block_.each([&](int lane) {
            const Real condition = registers_[at_.result(0)][lane];
            const bool fires = (condition != 0) & (refractory_[lane] == 0) & (has_reset | (held_before[lane] == 0));
            held_before[lane] = condition;
            refractory_[lane] = steps_left(refractory_[lane], fires, refractory_steps[lane]);
            fired[lane] = outcome(fires, condition);
        });
        mark_divergence(fired); // before a reset can hide it
    }

    LOCKSTEP_HOST_DEVICE void mark_divergence(Firing<Block>& fired) const {
        each_variable([&](int variable, int lane) {
            fired[lane] = maths::is_finite(registers_[variable][lane]) ? fired[lane] : diverged;
        });
    }

    LOCKSTEP_HOST_DEVICE void store(Firing<Block>& fired) {
        mark_divergence(fired);
        each_variable([&](int variable, int lane) {
            const Real value = registers_[variable][lane];
            block_.state(variable)[lane] = maths::abs(value) < std::numeric_limits<Real>::min() ? 0 : value;
        });
    }

    const Block& block_;
    const Drive<Block>& drive_;
    const Runner& runner_;
    RegisterLayout at_;
    const Equations& equations_;
    Row* registers_;
    std::int32_t* refractory_;
};

template <class Block>
LOCKSTEP_HOST_DEVICE void advance_custom(const Block& block, const Drive<Block>& drive, Step step,
                                         Firing<Block>& fired) {
    Block::Repertoire::with_equations(
        block.network, block.population.equations, [&]<class Runner>(const Runner& runner) {
            std::array<typename Drive<Block>::Row, Runner::registers> registers;
            CustomStep<Block, Runner>(block, drive, runner, registers.data()).advance(step, fired);
        });
}

} // namespace lockstep::neurons
