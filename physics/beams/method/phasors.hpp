#pragma once

#include "physics/beams/method/machine.hpp"

#include <functional>

/// The second stage: each pole's phasor goes round the ring, and the cavities are regulated.
namespace lockstep::beams {

struct Lap {
    Complex phasor; ///< after it
    Complex sum;    ///< of U + S / 2 over all buckets, for a cavity
};

/// U becomes (U + S) exp(s t) from each bunch to the next. So many bunches are fetched before the first is used.
template <int Ahead>
LOCKSTEP_HOST_DEVICE Lap go_round(const Machine& machine, int pole, Complex phasor) {
    const int cavity = machine.poles[pole].cavity;
    Complex sum;
    for (int first = 0; first < machine.bunches; first += Ahead) {
        std::array<std::array<Complex, 3>, Ahead> fetched;
        LOCKSTEP_UNROLL
        for (int next = 0; next < Ahead; ++next) {
            const std::int64_t bunch = maths::min(first + next, machine.bunches - 1);
            fetched[next] = {machine.sources[bunch * machine.pole_count + pole],
                             machine.gap_factors[bunch * machine.pole_count + pole],
                             cavity < 0 ? Complex() : machine.gap_sums[bunch * machine.cavity_count + cavity]};
        }
        LOCKSTEP_UNROLL
        for (int next = 0; next < Ahead; ++next) {
            if (first + next < machine.bunches) {
                const auto& [source, to_next, over_gap] = fetched[next];
                machine.arriving[std::int64_t(first + next) * machine.pole_count + pole] = phasor;
                sum = sum + phasor + 0.5 * source + (phasor + source) * over_gap;
                phasor = (phasor + source) * to_next;
            }
        }
    }
    return {phasor, sum};
}

LOCKSTEP_HOST_DEVICE void regulate(Cavity& cavity, Complex induced, bool is_start) {
    if (cavity.is_driven != 0) {
        const Complex error = cavity.set_point - cavity.generator - induced;
        cavity.generator = cavity.generator + (is_start ? 1 : cavity.regulation) * error;
    }
    cavity.total = cavity.generator + induced;
}

LOCKSTEP_HOST_DEVICE void advance_phasor(const Machine& machine, int index) {
    const Pole& pole = machine.poles[index];
    const bool is_start = machine.clock->turn == 0;
    const Complex phasor = is_start ? go_round<1>(machine, index, {}).phasor * pole.steady : machine.phasors[index];
    const Lap lap = machine.bunches < 4 ? go_round<1>(machine, index, phasor) : go_round<8>(machine, index, phasor);
    machine.phasors[index] = lap.phasor;
    if (pole.cavity >= 0) {
        Cavity& cavity = machine.cavities[pole.cavity];
        regulate(cavity, (-1.0 / machine.buckets) * (cavity.wake * lap.sum), is_start);
    }
}

LOCKSTEP_HOST_DEVICE double spread_of(const Bunch& bunch) {
    double sum = 0;
    for (int index = 0; index < axis::count; ++index) {
        sum += bunch.variance[index] + maths::square(bunch.mean[index]);
    }
    return sum;
}

template <class Crew>
LOCKSTEP_HOST_DEVICE void advance_phasors(const Crew& crew, const Machine& machine) {
    const auto charge_or_nan = [&](int bunch) {
        return maths::is_finite(spread_of(machine.latest[bunch])) ? machine.latest[bunch].charge : maths::not_a_number;
    };
    const bool is_lone = machine.bunches == 1;
    const double of_all = is_lone ? 0 : crew.combine(machine.bunches, charge_or_nan, std::plus());
    const auto judge_beam = [&] {
        const double charge = is_lone ? charge_or_nan(0) : of_all;
        machine.clock->is_lost = charge == 0;
        machine.clock->has_diverged = !maths::is_finite(charge);
    };
    crew.each(
        machine.pole_count, [&](int pole) { advance_phasor(machine, pole); }, judge_beam);
    if (const std::int64_t slot = machine.clock->sample_slot; slot >= 0) {
        crew.each(machine.cavity_count, [&](int cavity) {
            machine.sampled_voltages[slot * machine.cavity_count + cavity] = machine.cavities[cavity].total;
        });
    }
}

} // namespace lockstep::beams
