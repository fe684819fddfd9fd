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

/// One moment of every so many tiles. Several are fetched before the first is added.
template <class Real>
LOCKSTEP_HOST_DEVICE double sum_over_tiles(const Machine& machine, int bunch, int index, int group, int groups) {
    constexpr int ahead = 8;
    const auto* tiles = static_cast<const Moments<Real>*>(machine.tile_moments) + std::int64_t(bunch) * machine.tiles;
    double sum = 0;
    double greatest = 0;
    for (int first = group; first < machine.tiles; first += ahead * groups) {
        LOCKSTEP_UNROLL
        for (int next = 0; next < ahead; ++next) {
            const double value = first + next * groups < machine.tiles ? tiles[first + next * groups][index] : 0;
            sum += value;
            greatest = maths::max(greatest, value);
        }
    }
    return index >= moment::greatest ? greatest : sum;
}

LOCKSTEP_HOST_DEVICE double total_deposit(const Bunch& bunch, int kind) {
    return bunch.charge * (kind == 0 ? 1 : bunch.mean[2 * (kind - 1)]);
}

LOCKSTEP_HOST_DEVICE void take_stock(const Machine& machine, int index) {
    BunchPlan& plan = machine.plans[index];
    const double* sums = machine.bunch_moments + std::int64_t(index) * most_tile_groups * moment::count;
    const Bunch bunch = bunch_from(sums, plan, machine.latest[index], machine.is_point());
    machine.latest[index] = bunch;
    machine.pickup(0, index) = {bunch.charge, {bunch.mean[axis::x], bunch.mean[axis::y], bunch.mean[axis::tau]}};
    plan.kick_centre = machine.is_point() ? bunch.mean[axis::tau] : plan.deposit_centre;
    plan.amplitude = {maths::sqrt(sums[moment::greatest]), maths::sqrt(sums[moment::greatest + 1])};
    for (int kind = 0; kind < deposits && machine.is_point(); ++kind) {
        machine.deposit[machine.deposit_at(index, kind)] = total_deposit(bunch, kind);
    }
    if (const std::int64_t slot = machine.clock->sample_slot; slot >= 0) {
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
    const Complex* factors = machine.node_factors + (pole.factors + 1) * machine.row;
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
    const int groups = maths::min(most_tile_groups, maths::parts_to_cover(machine.tiles, 4));
    const int first_node = groups * moment::count;
    double* sums = machine.bunch_moments + std::int64_t(bunch) * most_tile_groups * moment::count;
    crew.each(first_node + nodes, [&](int job) {
        if (job < first_node) {
            sums[job] = sum_over_tiles<Real>(machine, bunch, job % moment::count, job / moment::count, groups);
        } else {
            const std::int64_t place = machine.deposit_at(bunch, 0) + job - first_node;
            machine.deposit[place] = double(machine.fixed_deposit[place]) *
                                     (plan.particle_charge / plan.scale[(job - first_node) / machine.row]);
            machine.fixed_deposit[place] = 0;
        }
    });
    crew.each(groups > 1 ? moment::count : 0, [&](int index) {
        double sum = sums[index];
        for (int group = 1; group < groups; ++group) {
            sum = joined_moment(index, sum, sums[group * moment::count + index]);
        }
        sums[index] = sum;
    });
    crew.each(1, [&](int) { take_stock(machine, bunch); });
    crew.each(machine.pole_count, [&](int pole) {
        machine.sources[std::int64_t(bunch) * machine.pole_count + pole] = source_of(machine, bunch, pole);
    });
}

} // namespace lockstep::beams
