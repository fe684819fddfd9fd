#pragma once

#include "engine/compute/any_backend.hpp"
#include "engine/compute/execution.hpp"
#include "physics/josephson/method/watch.hpp"

namespace lockstep::josephson {

/// A back end's traversal of the queue of trajectories.
class Stepper : public AnyBackend {
public:
    /// How many lanes keep it busy.
    [[nodiscard]] virtual int capacity() const = 0;

    /// Takes each slot through `work.blocks` blocks. If they are not watched, it may go by its own clock instead.
    virtual void run(const Work& work, const Watch& watch) = 0;
};

std::unique_ptr<Stepper> cpu_stepper(Precision precision, int threads);
std::unique_ptr<Stepper> cuda_stepper(Precision precision);

} // namespace lockstep::josephson
