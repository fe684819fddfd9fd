#pragma once

#include "physics/granular/setup/setup.hpp"

/// New grains, among what is there already.
namespace lockstep::granular {

struct Filling {
    std::vector<Sphere> spheres;
    std::vector<std::string> doubts;
};

/// Places a group's grains with the numbers from `first` to before `end`, so that nothing overlaps. It gives the same
/// bits on every back end. Throws a RunFailure if there is no room.
Filling fill(const Setup& setup, const Execution& execution, const Group& group, int first, int end,
             const Surroundings& surroundings);

/// A warning if grains from a file overlap each other or their surroundings, and else nothing.
std::string doubt_about_overlaps(const Setup& setup, const Execution& execution, const Group& group,
                                 const Surroundings& surroundings);

} // namespace lockstep::granular
