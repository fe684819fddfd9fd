#pragma once

#include "engine/model/archive.hpp"
#include "physics/heart/setup/setup.hpp"

namespace lockstep::heart {

/// The windows of a batch, for which the logs have room.
inline constexpr int most_windows = 64;

/// A heart at rest on the back end.
Heart heart_at_rest(const Setup& setup, Stepper& stepper);

void heart_state(Archive& archive, const Heart& heart, const Stepper& stepper);

} // namespace lockstep::heart
