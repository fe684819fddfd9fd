#pragma once

#include "engine/compute/ranks.hpp"

namespace lockstep {

/// From now on SIGINT, SIGTERM, SIGUSR1 and SIGHUP only ask runs to write a checkpoint and stop.
void catch_stop_signals();

/// The signal that asked for a stop, or 0.
int stop_signal();

/// Stops as if this signal had come. 0 is none.
void note_signal(int number);

/// The signal that any rank has had, which all then take for their own. It is a collective call.
int agreed_stop_signal(const Ranks& ranks);

} // namespace lockstep
