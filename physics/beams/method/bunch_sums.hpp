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

/// Several tiles are fetched before the first is added, and they are added in order.
template <class Real>
LOCKSTEP_HOST_DEVICE double sum_over_tiles(const Machine& machine, int bunch, int index) {
    constexpr int ahead = 16;
    const auto* tiles = static_cast<const Moments<Real>*>(machine.tile_moments) + std::int64_t(bunch) * machine.tiles;
    double sum = 0;
    for (int first = 0; first < machine.tiles; first += ahead) {
        std::array<Real, ahead> values;
        LOCKSTEP_UNROLL
        for (int next = 0; next < ahead; ++next) {
            values[next] = first + next < machine.tiles ? tiles[first + next][index] : 0;
        }
        LOCKSTEP_UNROLL
        for (int next = 0; next < ahead; ++next) {
            sum = joined_moment<double>(index, sum, values[next]);
        }
    }
    return sum;
}

LOCKSTEP_HOST_DEVICE double total_deposit(const Bunch& bunch, int kind) {
    return bunch.charge * (kind == 0 ? 1 : bunch.mean[2 * (kind - 1)]);
}

LOCKSTEP_HOST_DEVICE void take_stock(const Machine& machine, int index) {
    BunchPlan& plan = machine.plans[index];
    const double* sums = machine.bunch_moments + std::int64_t(index) * moment::count;
    const Bunch bunch = bunch_from(sums, plan, machine.latest[index], machine.is_point());
    machine.latest[index] = bunch;
    machine.pickup(0, index) = {bunch.charge, {bunch.mean[axis::x], bunch.mean[axis::y], bunch.mean[axis::tau]}};
    plan.kick_centre = machine.is_point() ? bunch.mean[axis::tau] : plan.deposit_centre;
    plan.amplitude = {maths::sqrt(sums[moment::greatest]), maths::sqrt(sums[moment::greatest + 1])};
    for (int kind = 0; kind < deposits && machine.is_point(); ++kind) {
        machine.deposit[machine.deposit_at(index, kind)] = total_deposit(bunch, kind);
    }
    if (const std::int64_t slot = machine.sample_slot(); slot >= 0) {
        machine.sampled_bunches[slot * machine.bunches + index] = bunch;
    }
}

/// The sum over the nodes of the deposit times exp(-s tau).
LOCKSTEP_HOST_DEVICE Complex source_of(const Machine& machine, int bunch, int index) {
    const Pole& pole = machine.poles[index];
    const int kind = deposit_for(pole.component);
    if (index >= machine.pole_ranges[pole.component].first_rigid) {
        return {total_deposit(machine.latest[bunch], kind), 0};
    }
    const double* deposit = machine.deposit + machine.deposit_at(bunch, kind);
    const Complex* factors = machine.node_factors + (2 * index + 1) * machine.row;
    Complex sum;
    for (int first = 0; first < machine.nodes; first += 8) {
        LOCKSTEP_UNROLL
        for (int node = first; node < first + 8; ++node) {
            sum = sum + deposit[node] * factors[node];
        }
    }
    return sum * (-machine.plans[bunch].kick_centre * pole.s).exp();
}

template <class Real, class Crew>
LOCKSTEP_HOST_DEVICE void sum_up_bunch(const Crew& crew, const Machine& machine, int bunch) {
    const BunchPlan& plan = machine.plans[bunch];
    const int nodes = machine.is_point() ? 0 : deposits * machine.row;
    constexpr int first_node = 32; // a warp of its own sums the tiles
    crew.each(machine.is_point() ? moment::count : first_node + nodes, [&](int job) {
        if (job < moment::count) {
            machine.bunch_moments[std::int64_t(bunch) * moment::count + job] =
                sum_over_tiles<Real>(machine, bunch, job);
        } else if (job >= first_node) {
            const std::int64_t place = machine.deposit_at(bunch, 0) + job - first_node;
            machine.deposit[place] = double(machine.fixed_deposit[place]) *
                                     (plan.particle_charge / plan.scale[(job - first_node) / machine.row]);
            machine.fixed_deposit[place] = 0;
        }
    });
    crew.each(1, [&](int) { take_stock(machine, bunch); });
    crew.each(machine.pole_count, [&](int pole) {
        machine.sources[std::int64_t(bunch) * machine.pole_count + pole] = source_of(machine, bunch, pole);
    });
}

} // namespace lockstep::beams
