#pragma once

namespace lockstep {

/// From now on SIGINT, SIGTERM, SIGUSR1 and SIGHUP only ask runs to write a checkpoint and stop.
void catch_stop_signals();

/// The signal that asked for a stop, or 0.
int stop_signal();

} // namespace lockstep
