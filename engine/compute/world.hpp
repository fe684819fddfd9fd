#pragma once

#include "engine/compute/transport.hpp"

namespace lockstep {

/// The processes that mpirun or srun has started with the same command in the same folder. Without a launcher, or with
/// LOCKSTEP_MPI=off, the process is alone and MPI is never started.
class World {
public:
    /// Gives the process its GPU and its share of the cores.
    explicit World(const std::string& command);

    [[nodiscard]] const Ranks& ranks() const { return ranks_; }

    /// Why the process cannot reach the others that its launcher has started; empty if it can, or there are none.
    [[nodiscard]] const std::string& why_cut_off() const { return why_cut_off_; }

private:
    std::unique_ptr<Transport> transport_;
    Ranks ranks_;
    std::string why_cut_off_;
};

/// As its launcher tells it, with no need of MPI. A process that is alone is the first.
bool is_first_launched();

} // namespace lockstep
