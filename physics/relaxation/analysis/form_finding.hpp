#pragma once

#include "physics/relaxation/analysis/snapshot.hpp"

namespace lockstep::relaxation {

/// What a pass of form finding has reached.
struct FoundForm {
    Reference reference;        ///< on which an analysis starts in balance
    double prestress_error = 0; ///< NaN with no membranes
    double tension_error = 0;   ///< the largest share by which a cable misses its given tension
    double movement = 0;        ///< the largest along the normal or, of a node with no faces, in any direction
    double load_error = 0;      ///< after the last pass: the share by which the dead loads differ on the form

    // Of any triangle's share of the whole area, over the share that it has in the input.
    double least_growth = 1;
    double most_growth = 1;
};

/// Throws an InputError if an element has collapsed.
FoundForm found_form(const Snapshot& snapshot);

} // namespace lockstep::relaxation
