#pragma once

#include "physics/beams/method/tracking.hpp"

/// The first stage after the particles' pass: from the tiles of one bunch to its moments, its deposit and what it gives
/// each pole.
namespace lockstep::beams {

LOCKSTEP_HOST_DEVICE Bunch bunch_from(const double* sums, const BunchPlan& plan, Bunch bunch, bool is_point) {
    const double live = sums[moment::live];
    bunch.charge = live * plan.particle_charge;
    const double each = live > 0 ? 1 / live : 0;
    const auto offset = [&](int index) { return sums[moment::sums + index] * each; };
    const double spread = is_point ? 0 : 1;
    for (int index = 0; index < axis::count; ++index) {
        const double variance = sums[moment::squares + index] * each - maths::square(offset(index));
        bunch.mean[index] = live > 0 ? plan.origin[index] + offset(index) : bunch.mean[index];
        bunch.variance[index] = variance < 0 ? 0 : spread * variance;
    }
    for (int plane = 0; plane < 2; ++plane) {
        bunch.covariance[plane] =
            spread * (sums[moment::products + plane] * each - offset(2 * plane) * offset(2 * plane + 1));
    }
    bunch.outside = spread * sums[moment::outside] * each;
    return bunch;
}

LOCKSTEP_HOST_DEVICE double total_deposit(const Bunch& bunch, int kind) {
    return bunch.charge * (kind == 0 ? 1 : bunch.mean[2 * (kind - 1)]);
}

LOCKSTEP_HOST_DEVICE void pick_up(const Machine& machine, int index, const Bunch& bunch) {
    machine.pickup(0, index) = {bunch.charge, {bunch.mean[axis::x], bunch.mean[axis::y], bunch.mean[axis::tau]}};
    if (const std::int64_t slot = machine.clock->sample_slot; slot >= 0) {
        machine.sampled_bunches[slot * machine.bunches + index] = bunch;
    }
}

/// Once the bunches of the other ranks have come.
template <class Crew>
LOCKSTEP_HOST_DEVICE void pick_up_all(const Crew& crew, const Machine& machine) {
    crew.each(machine.bunches, [&](int index) { pick_up(machine, index, machine.latest[index]); });
}

LOCKSTEP_HOST_DEVICE void take_stock(const Machine& machine, int index) {
    BunchPlan& plan = machine.plans[index];
    const double* sums = machine.bunch_moments + std::int64_t(index) * moment::count;
    const Bunch bunch = bunch_from(sums, plan, machine.latest[index], machine.is_point());
    machine.latest[index] = bunch;
    pick_up(machine, index, bunch);
    plan.kick_centre = machine.is_point() ? bunch.mean[axis::tau] : plan.deposit_centre;
    plan.amplitude = {maths::sqrt(sums[moment::greatest]), maths::sqrt(sums[moment::greatest + 1])};
    for (int kind = 0; kind < deposits && machine.is_point(); ++kind) {
        machine.deposit[machine.deposit_at(index, kind)] = total_deposit(bunch, kind);
    }
}

/// The place of the pole that is number `rank` among those that vary along a bunch.
LOCKSTEP_HOST_DEVICE int varying_pole(const Machine& machine, int rank) {
    int index = rank;
    for (const PoleRange& poles : machine.pole_ranges) {
        index += index >= poles.first_rigid ? poles.end - poles.first_rigid : 0;
    }
    return index;
}

/// For each pole, the sum over the nodes of the deposit times exp(-s tau).
template <class Crew>
LOCKSTEP_HOST_DEVICE void find_sources(const Crew& crew, const Machine& machine, int bunch) {
    Complex* sources = machine.sources + std::int64_t(bunch) * machine.pole_count;
    crew.each(machine.pole_count, [&](int pole) {
        sources[pole] = {total_deposit(machine.latest[bunch], deposit_for(machine.poles[pole].component)), 0};
    });
    const auto term = [&](int rank, int node) {
        const Pole& pole = machine.poles[varying_pole(machine, rank)];
        return machine.deposit[machine.deposit_at(bunch, deposit_for(pole.component)) + node] *
               machine.node_factors[(pole.factors + 1) * machine.row + node];
    };
    crew.combine_each(
        machine.factor_rows / 2, [&](int) { return machine.nodes; }, term,
        [](int, const Complex& a, const Complex& b) { return a + b; },
        [&](int rank, const Complex& sum) {
            const int pole = varying_pole(machine, rank);
            sources[pole] = sum * (-machine.plans[bunch].kick_centre * machine.poles[pole].s).exp();
        });
}

template <class Real, class Crew>
LOCKSTEP_HOST_DEVICE void sum_up_bunch(const Crew& crew, const Machine& machine, int bunch) {
    const BunchPlan& plan = machine.plans[bunch];
    const auto* tiles = machine.moments_of_tiles<Real>(bunch);
    crew.combine_each(
        moment::count, [&](int) { return machine.tiles; },
        [&](int index, int tile) { return double(tiles[tile][index]); },
        [](int index, double a, double b) { return joined_moment(index, a, b); },
        [&](int index, double sum) { machine.bunch_moments[std::int64_t(bunch) * moment::count + index] = sum; });
    const auto take_deposit = [&](int node) {
        const std::int64_t place = machine.deposit_at(bunch, 0) + node;
        machine.deposit[place] =
            double(machine.fixed_deposit[place]) * (plan.particle_charge / plan.scale[node / machine.row]);
        machine.fixed_deposit[place] = 0;
    };
    crew.each(machine.is_point() ? 0 : deposits * machine.row, take_deposit, [&] { take_stock(machine, bunch); });
    find_sources(crew, machine, bunch);
}

} // namespace lockstep::beams
