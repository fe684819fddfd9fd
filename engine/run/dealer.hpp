#pragma once

#include "engine/compute/ranks.hpp"
#include "engine/run/errands.hpp"

namespace lockstep {

/// Hands jobs to the ranks, the first too, as they come free, until there are no more. A stop signal on any rank
/// reaches all, and so does an exception of `next` or `take`, which the first rank then throws.
void deal_out(const Ranks& ranks, const Errands& errands);

} // namespace lockstep
