#pragma once

#include "engine/compute/binary_search.hpp"
#include "physics/josephson/method/work.hpp"

/// The signals' currents. Times are formed in double for each group of four steps, so they lose no digits in a long
/// run.
namespace lockstep::josephson {

/// In turns.
using DrawnPhases = std::array<double, most_random_phases>;

LOCKSTEP_HOST_DEVICE DrawnPhases draw_phases(const Lane& lane, const Work& work) {
    DrawnPhases phases{};
    const Stretch signals = work.ensembles[lane.ensemble].signals;
    for (int index = signals.first; index < signals.first + signals.count; ++index) {
        if (const Signal& signal = work.signals[index]; signal.phase_slot >= 0) {
            phases[signal.phase_slot] =
                draw_at_start(signal.phase, first_draw_of_signals + signal.phase_slot, lane, work) / (2 * maths::pi);
        }
    }
    return phases;
}

/// The share of the step round `time` in which a signal is on. A plain test of the time would change the area of a
/// short pulse by up to one step.
LOCKSTEP_HOST_DEVICE double share_on(const Signal& signal, double time) {
    return maths::max(maths::min(time + 0.5, signal.to) - maths::max(time - 0.5, signal.from), 0.0);
}

template <class Real>
LOCKSTEP_HOST_DEVICE Real carrier(const Signal& signal, double phase_turns, double time, int index) {
    const double turns = maths::fma(time - signal.origin, signal.rate, phase_turns);
    const Real within_turn = maths::fma(Real(index), Real(signal.rate), Real(turns - maths::rint(turns)));
    return maths::Fastest<Real>::sin(Real(2 * maths::pi) * within_turn);
}

template <class Real>
LOCKSTEP_HOST_DEVICE Real envelope(const Signal& signal, double time, int index) {
    const Real widths = (Real(time - signal.origin) + Real(index)) * Real(signal.inverse_width);
    return maths::portable::exp(Real(-0.5) * widths * widths);
}

/// The broken line through a table's rows. Most tables are evenly spaced, so the first guess is mostly right.
LOCKSTEP_HOST_DEVICE double table_value(const Signal& signal, const double* numbers, double time) {
    const double* times = numbers + signal.first_time;
    const double* values = numbers + signal.samples.first;
    const int last = signal.samples.count - 1;
    const double own = maths::clamp((time - signal.origin) * signal.rate, times[0], times[last]);
    int low = maths::min(int((own - times[0]) * signal.inverse_width), last - 1);
    if (own < times[low] || own > times[low + 1]) {
        low = last_where(0, last, [&](int row) { return times[row] <= own; });
    }
    return values[low] + (own - times[low]) / (times[low + 1] - times[low]) * (values[low + 1] - values[low]);
}

/// A formula in the step round `time`, which is a whole or a half number.
LOCKSTEP_HOST_DEVICE double evaluated_formula(const Signal& signal, const bytecode::Instruction* programs,
                                              double time) {
    const double own = maths::clamp(time, signal.from, signal.last_time) * signal.rate;
    return bytecode::evaluate(programs + signal.program.first, signal.program.count, &own);
}

/// The host has tabulated a formula as far as memory allows.
LOCKSTEP_OUT_OF_LINE double formula_value(const Signal& signal, const double* numbers,
                                          const bytecode::Instruction* programs, double time) {
    const double sample = maths::max(2 * (time - signal.origin), 0.0);
    return sample < signal.samples.count ? numbers[signal.samples.first + int(sample)]
                                         : evaluated_formula(signal, programs, time);
}

template <class Real, class Shape>
LOCKSTEP_HOST_DEVICE void tabulate(Real* values, double start, int groups, const Shape& shape) {
    for (int group = 0; group < groups; ++group) {
        LOCKSTEP_UNROLL
        for (int index = 0; index < 4; ++index) {
            values[4 * group + index] = shape(start + 4 * group, index);
        }
    }
}

/// A signal over its amplitude, at the times `start`, `start + 1`, ..., for so many groups of four.
template <class Real>
LOCKSTEP_HOST_DEVICE void tabulate_shape(Real* values, const Signal& signal, double turns, const Work& work,
                                         double start, int groups) {
    const auto fill = [&](const auto& shape) { tabulate(values, start, groups, shape); };
    switch (signal.shape) {
    case Signal::Shape::constant:
        return fill([](double, int) { return Real(1); });
    case Signal::Shape::sine:
        return fill([&](double time, int index) { return carrier<Real>(signal, turns, time, index); });
    case Signal::Shape::gaussian:
        return fill([&](double time, int index) { return envelope<Real>(signal, time, index); });
    case Signal::Shape::packet:
        return fill([&](double time, int index) {
            return envelope<Real>(signal, time, index) * carrier<Real>(signal, turns, time, index);
        });
    case Signal::Shape::table:
        return fill([&](double time, int index) { return Real(table_value(signal, work.numbers, time + index)); });
    default:
        return fill([&](double time, int index) {
            return Real(formula_value(signal, work.numbers, work.programs, time + index));
        });
    }
}

template <class Real, std::size_t Length>
LOCKSTEP_HOST_DEVICE void add_signal(std::array<Real, Length>& currents, const Signal& signal,
                                     const DrawnPhases& phases, const Work& work, double start, int groups) {
    if (start + 4 * groups <= signal.from || start - 0.5 >= signal.to) {
        return;
    }
    std::array<Real, Length> values;
    const double turns = signal.phase_slot >= 0 ? phases[signal.phase_slot] : signal.phase.location * (0.5 / maths::pi);
    tabulate_shape(values.data(), signal, turns, work, start, groups);
    if (signal.from > start - 0.5 || signal.to < start + 4 * groups) {
        for (int index = 0; index < 4 * groups; ++index) {
            values[index] *= Real(share_on(signal, start + index));
        }
    }
    const auto amplitude = Real(signal.amplitude);
    for (int index = 0; index < 4 * groups; ++index) {
        currents[index] += amplitude * values[index];
    }
}

} // namespace lockstep::josephson
