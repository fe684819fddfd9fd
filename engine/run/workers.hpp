#pragma once

#include "engine/run/errands.hpp"

namespace lockstep {

/// Processes share no lock, such as the one round all of HDF5. But a GPU runs the kernels of one process at a time.
enum class Workers : bool { threads, processes };

/// Does `count` jobs at a time on this machine, until there are no more or a stop signal has come. An exception of
/// `next` or `take`, or the death of a process, stops the others as a signal would, and is then thrown. For processes,
/// no other thread may be running.
void work_side_by_side(const Errands& errands, int count, Workers kind);

} // namespace lockstep
