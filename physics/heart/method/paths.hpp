#pragma once

#include "engine/compute/atomic.hpp"
#include "physics/heart/method/heart.hpp"

/// The conduction system. It is small, so one thread looks after it.
namespace lockstep::heart {

LOCKSTEP_HOST_DEVICE void try_paths_at(const Heart& heart, int node, NodeFiring firing) {
    for (int index = 0; index < heart.path_count; ++index) {
        const Path& path = heart.paths[index];
        const int end = path.nodes[0] == node ? 0 : 1;
        const double di = maths::min(firing.time - heart.passages[index].exit, longest_di);
        if (path.nodes[end] != node || !path.is_open[end] || di <= 0) {
            continue;
        }
        const bool conducts = di + time_rounding >= path.refractory;
        const double delay = conducts ? path.delay.at(di) : maths::not_a_number;
        heart.path_log[heart.clock->path_entries++] = {firing.time, delay, index, end};
        if (conducts) {
            heart.passages[index] = {firing.time + delay, firing.origin, path.nodes[1 - end], 1};
        }
    }
}

/// The path that is under way and comes out first; or -1.
LOCKSTEP_HOST_DEVICE int next_exit(const Heart& heart, bool only_at_junctions) {
    int first = -1;
    for (int index = 0; index < heart.path_count; ++index) {
        const Passage& passage = heart.passages[index];
        if (passage.is_under_way != 0 && (!only_at_junctions || heart.nodes[passage.node] < 0) &&
            (first < 0 || passage.exit < heart.passages[first].exit)) {
            first = index;
        }
    }
    return first;
}

/// Takes the firings of nodes and junctions in a step, in the order of their times.
LOCKSTEP_OUT_OF_LINE void conduct(const Heart& heart, double step_end) {
    while (true) {
        int node = 0;
        for (int other = 1; other < heart.node_count; ++other) {
            node = heart.node_firings[other].time < heart.node_firings[node].time ? other : node;
        }
        NodeFiring firing = heart.node_firings[node];
        const int path = next_exit(heart, true);
        if (path >= 0 && heart.passages[path].exit < step_end && heart.passages[path].exit <= firing.time) {
            Passage& passage = heart.passages[path];
            passage.is_under_way = 0;
            node = passage.node;
            firing = {passage.exit, passage.origin};
        } else if (firing.time == never) {
            break;
        }
        heart.node_firings[node] = {};
        try_paths_at(heart, node, firing);
    }
    const int path = next_exit(heart, false);
    heart.clock->agenda.exit_time = path < 0 ? never : heart.passages[path].exit;
    heart.clock->has_node_fired = 0;
}

/// The origin of the event that hit a node at `time`: a path passes its own on, and any other event is an origin.
LOCKSTEP_HOST_DEVICE double origin_of_event(const Heart& heart, int voxel, double time) {
    double origin = -1;
    for (int path = 0; path < heart.path_count; ++path) {
        const Passage& passage = heart.passages[path];
        if (passage.exit == time && heart.nodes[passage.node] == voxel) {
            origin = maths::max(origin, passage.origin);
        }
    }
    return origin < 0 ? time : origin;
}

LOCKSTEP_HOST_DEVICE void note_node_firing(const Heart& heart, const Proposal& firing) {
    for (int node = 0; node < heart.node_count; ++node) {
        if (heart.nodes[node] == firing.voxel) {
            heart.node_firings[node] = {firing.time, firing.origin};
            fetch_add(heart.clock->has_node_fired, 1);
        }
    }
}

} // namespace lockstep::heart
