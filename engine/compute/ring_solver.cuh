#pragma once

#include "engine/compute/ring_solver.hpp"

namespace lockstep::ring {

/// A condensed ring in shared or global memory: five arrays of `plane` values, in which this ring's stretches lie
/// `stride` apart. The solution takes the place of the loads.
template <class Real>
struct Stretches {
    static constexpr int words = 5;

    Real* data;
    int plane;
    int stride;
    int count;

    __device__ Real& word(int which, int index) const { return data[which * plane + index * stride]; }
    __device__ Real& solution(int index) const { return word(1, index); }
    __device__ int after(int index, int distance) const { return index + distance < count ? index + distance : 0; }

    __device__ Node<Real> anchor(int index) const { return {word(0, index), word(1, index), word(2, index)}; }
    __device__ Handover<Real> handed_to(int index) const { return {word(3, index), word(4, index)}; }

    __device__ void set_anchor(int index, const Node<Real>& node) const {
        word(0, index) = node.ground;
        word(1, index) = node.load;
        word(2, index) = node.spring;
    }

    __device__ void set_handed_to(int index, const Handover<Real>& handover) const {
        word(3, index) = handover.ground;
        word(4, index) = handover.load;
    }

    __device__ void set(int index, const Stretch<Real>& stretch) const {
        set_anchor(index, stretch.anchor);
        set_handed_to(after(index, 1), stretch.to_next);
    }
};

/// Solves for the anchors by cyclic reduction. This thread is number `rank` of the `team` that shares the ring.
/// The whole block must call it, with rings of one length; a thread with nothing to do passes `active` false.
template <class Real>
__device__ void solve_anchors(const Stretches<Real>& ring, int rank, int team, bool active) {
    const int count = active ? ring.count : 0;
    int distance = 1;
    for (; distance < ring.count; distance *= 2) {
        __syncthreads();
        for (int index = (2 * rank + 1) * distance; index < count; index += 2 * team * distance) {
            const auto step = eliminate(ring.anchor(index - distance), ring.anchor(index) + ring.handed_to(index));
            const int right = ring.after(index, distance);
            const Handover<Real> earlier = ring.handed_to(right);
            ring.set_anchor(index - distance, step.left);
            ring.set_anchor(index, {step.eliminated.of_left, step.eliminated.alone, step.eliminated.of_right});
            ring.set_handed_to(right, {earlier.ground + step.to_right.ground, earlier.load + step.to_right.load});
        }
    }
    __syncthreads();
    if (active && rank == 0) {
        ring.solution(0) = Stretch<Real>{ring.anchor(0), ring.handed_to(0)}.closed_value();
    }
    for (distance /= 2; distance > 0; distance /= 2) {
        __syncthreads();
        for (int index = (2 * rank + 1) * distance; index < count; index += 2 * team * distance) {
            const Eliminated<Real> node{ring.word(1, index), ring.word(0, index), ring.word(2, index)};
            ring.solution(index) =
                node.value(ring.solution(index - distance), ring.solution(ring.after(index, distance)));
        }
    }
    __syncthreads();
}

} // namespace lockstep::ring
