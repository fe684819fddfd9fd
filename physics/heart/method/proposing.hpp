#pragma once

#include "physics/heart/method/arrival.hpp"
#include "physics/heart/method/paths.hpp"

/// The second phase of a step: each waiting voxel finds its time, from the old values of its neighbours.
namespace lockstep::heart {

/// The live neighbours that fired first.
struct Pioneers {
    double time = never;
    std::uint32_t bits = 0;
};

/// A neighbour has a time if it is live, or if it waits for one at which this voxel is ready. No read waits for a
/// branch or for another, so one that is not linked reads the voxel itself.
template <class Times>
LOCKSTEP_HOST_DEVICE Pioneers gather_times(const Heart& heart, int voxel, Links links, std::uint32_t live, double ready,
                                           const Times& times) {
    std::array<std::array<int, 3>, 9> rows;
    LOCKSTEP_UNROLL
    for (int row = 0; row < 9; ++row) {
        rows[row] = voxels_along(heart.index, links.cell + heart.grid.offset(step_to(3 * row + 1)));
    }
    std::array<double, neighbours> found;
    LOCKSTEP_UNROLL
    for (int neighbour = 0; neighbour < neighbours; ++neighbour) {
        const Timing& other =
            heart.timings[has_bit(links.bits, neighbour) ? rows[neighbour / 3][neighbour % 3] : voxel];
        found[neighbour] = neighbour == middle ? never : *(has_bit(live, neighbour) ? &other.fired : &other.due);
    }
    Pioneers pioneers;
    LOCKSTEP_UNROLL
    for (int neighbour = 0; neighbour < neighbours; ++neighbour) {
        const double time = found[neighbour];
        const bool is_live = has_bit(live, neighbour);
        times[neighbour] =
            (is_live | (has_bit(links.bits, neighbour) & (time >= ready - time_rounding))) ? time : never;
        const bool is_pioneer = is_live & (time <= pioneers.time);
        pioneers.bits =
            ((is_pioneer & (time < pioneers.time)) ? 0 : pioneers.bits) | (is_pioneer ? 1U << neighbour : 0);
        pioneers.time = is_pioneer ? time : pioneers.time;
    }
    return pioneers;
}

/// What the front alone would do to a voxel. If it has no live neighbour, that is nothing.
template <class Real, class Times>
LOCKSTEP_HOST_DEVICE Proposal follow_front(const Heart& heart, const Fans<Real>& fans, const Times& times, int voxel,
                                           Links links, std::uint32_t live, double step_end) {
    const Cells cells = heart.cells[voxel];
    const double ready = heart.timings[voxel].ready;
    const Tissue& tissue = heart.tissues[cells.tissue];
    const double min_di = tissue.min_di;
    const double crossing_time = tissue.crossing_time;
    const Metric<Real> metric{cells.fibre.as<Real>(), Real(tissue.anisotropy)};
    const Restitution speed_factor = tissue.speed_factor;
    const auto voxel_of = [&](int neighbour) { return voxel_at(heart.index, links.cell + fans.offsets[neighbour]); };

    Pioneers pioneers = gather_times(heart, voxel, links, live, ready, times);
    if (live == 0) {
        return {never, 0, {}, voxel};
    }
    const double unit = crossing_time / speed_factor.at(pioneers.time - ready + min_di);
    const Arrival<Real, Times> arrival(fans, times, metric, unit);
    const double time = arrival.time([&](int neighbour) {
        const Front other = heart.fronts[voxel_of(neighbour)];
        return other.slowness;
    });
    double origin = 0;
    while (time < step_end && pioneers.bits != 0) {
        origin = maths::max(origin, heart.timings[voxel_of(take_bit(pioneers.bits))].origin);
    }
    // Beside much slower tissue, the correction for curvature could otherwise put a firing before its cause.
    return {maths::max(time, ready, origin), origin, arrival.slowness().template as<float>(), voxel};
}

template <class Real, class Times>
LOCKSTEP_HOST_DEVICE Proposal propose(const Heart& heart, const Fans<Real>& fans, const Times& times, int voxel,
                                      double step_end) {
    const std::uint32_t bits = heart.fronts[voxel].live;
    const std::uint32_t live = bits & ~(1U << Front::hit);
    const Links links = heart.links[voxel];
    const bool is_watched = has_bit(links.bits, Links::watched);
    Proposal proposal = follow_front(heart, fans, times, voxel, links, live, step_end);
    if (bits != live) {
        const double event = heart.timings[voxel].due;
        proposal.origin = is_watched ? origin_of_event(heart, voxel, event) : event;
        proposal.slowness = event <= proposal.time ? Vector3<float>() : proposal.slowness;
        proposal.time = maths::min(event, proposal.time);
    }
    if (is_watched && proposal.time < step_end) {
        note_node_firing(heart, proposal);
    }
    return proposal;
}

} // namespace lockstep::heart
