#pragma once

#include "physics/granular/setup/setup.hpp"

namespace lockstep::granular {

/// That which gives the restitution although the dashpot cannot pull.
double damping_ratio(double restitution);

/// The constants of Hertz and Mindlin's contact between two materials.
Law<double> law_of(const MaterialSettings& first, const MaterialSettings& second, const ContactSettings& contact);

/// The time that a Rayleigh wave takes round half of a group's smallest grain.
double rayleigh_time(const MaterialSettings& material, const Group& group);

} // namespace lockstep::granular
