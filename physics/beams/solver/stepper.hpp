#pragma once

#include "engine/compute/any_backend.hpp"
#include "engine/compute/execution.hpp"
#include "physics/beams/method/machine.hpp"

#include <functional>

namespace lockstep::beams {

/// The most particles of a tile. With it, a tile's deposit fits 32 bits in single precision.
inline constexpr int largest_tile = 8192;

/// Gives this rank what the others have found of their bunches. A divided machine needs it in the middle of each turn.
using Exchange = std::function<void()>;

/// A back end's traversal of the beam. Turn 0 moves no particle, and finds the forces of the initial beam.
class Stepper : public AnyBackend {
public:
    /// How many particles a tile should have, for so many in all.
    [[nodiscard]] virtual int tile_for(double particles) const = 0;

    virtual void start(const Machine& machine, const Exchange& exchange) = 0;

    /// The machine is the same at each call. Its clock stops it after `turns`, or sooner.
    virtual void run(const Machine& machine, std::int64_t turns, const Exchange& exchange) = 0;
};

std::unique_ptr<Stepper> cpu_stepper(Precision precision, int threads);
std::unique_ptr<Stepper> cuda_stepper(Precision precision);

} // namespace lockstep::beams
