#pragma once

#include "engine/compute/maths.hpp"

/// Symmetric positive definite tridiagonal systems, cyclic or not, seen as a ring of nodes joined by springs:
///
///     ground[i] w[i] + spring[i-1] (w[i] - w[i-1]) + spring[i] (w[i] - w[i+1]) = load[i]
///
/// A system that is not cyclic has a last spring of zero. Holding the row sum `ground` in place of the diagonal keeps
/// the elimination free of cancellation, so single precision still serves when the springs are a million times stiffer
/// than the ground. Thomas's algorithm, its cyclic form and cyclic reduction are all orders of the one step below.
namespace lockstep::ring {

template <class Real>
struct Node {
    Real ground;
    Real load;
    Real spring; ///< to the next node
};

/// An eliminated node's value in terms of the two nodes that were then its neighbours.
template <class Real>
struct Eliminated {
    Real alone;
    Real of_left;
    Real of_right;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real value(Real left, Real right) const {
        return maths::fma(of_right, right, maths::fma(of_left, left, alone));
    }
};

/// What an eliminated node hands to its right neighbour.
template <class Real>
struct Handover {
    Real ground;
    Real load;
};

template <class Real>
LOCKSTEP_HOST_DEVICE Node<Real> operator+(const Node<Real>& node, const Handover<Real>& handover) {
    return {node.ground + handover.ground, node.load + handover.load, node.spring};
}

template <class Real>
struct Elimination {
    Node<Real> left; ///< now joined to the right neighbour
    Eliminated<Real> eliminated;
    Handover<Real> to_right;
};

/// Removes `node` from between `left` and its right neighbour.
template <class Real>
LOCKSTEP_HOST_DEVICE Elimination<Real> eliminate(const Node<Real>& left, const Node<Real>& node) {
    const Real inverse_pivot = maths::fast::reciprocal(node.ground + (left.spring + node.spring));
    const Real of_left = left.spring * inverse_pivot;
    const Real of_right = node.spring * inverse_pivot;
    return {{maths::fma(of_left, node.ground, left.ground), maths::fma(of_left, node.load, left.load),
             of_left * node.spring},
            {node.load * inverse_pivot, of_left, of_right},
            {of_right * node.ground, of_right * node.load}};
}

/// A stretch of the ring, condensed from left to right onto its first node, the anchor.
template <class Real>
struct Stretch {
    Node<Real> anchor;
    Handover<Real> to_next{0, 0};

    LOCKSTEP_HOST_DEVICE Eliminated<Real> absorb(const Node<Real>& node) {
        const Elimination<Real> step = eliminate(anchor, node + to_next);
        anchor = step.left;
        to_next = step.to_right;
        return step.eliminated;
    }

    /// The anchor's value, once the stretch is the whole ring.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real closed_value() const {
        const Node<Real> last = anchor + to_next;
        return last.load * maths::fast::reciprocal(last.ground);
    }
};

} // namespace lockstep::ring
