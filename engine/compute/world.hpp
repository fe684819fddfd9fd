#pragma once

#include "engine/compute/transport.hpp"

namespace lockstep {

/// The processes that mpirun or srun has started together. Without a launcher, or with LOCKSTEP_MPI=off, the process is
/// alone and MPI is never started.
class World {
public:
    /// Gives the process its GPU and its share of the cores.
    World();

    [[nodiscard]] const Ranks& ranks() const { return ranks_; }

    /// Why the process cannot reach the others that its launcher has started; empty if it can, or there are none.
    [[nodiscard]] const std::string& why_cut_off() const { return why_cut_off_; }

    /// As its launcher tells it, so also where it is cut off.
    [[nodiscard]] bool is_first_launched() const { return launched_as_ == 0; }

    /// Open MPI 5 does not tell its default binding from one that was asked for, so that is not undone.
    [[nodiscard]] bool may_leave_cores_idle() const { return may_leave_cores_idle_; }

private:
    std::unique_ptr<Transport> transport_;
    Ranks ranks_;
    int launched_as_ = 0;
    std::string why_cut_off_;
    bool may_leave_cores_idle_ = false;
};

} // namespace lockstep
