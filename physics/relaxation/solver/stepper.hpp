#pragma once

#include "engine/compute/any_backend.hpp"
#include "physics/relaxation/method/damping.hpp"

namespace lockstep::relaxation {

/// A back end's traversal of a net. No result depends on its tiles.
class Stepper : public AnyBackend {
public:
    /// A power of two, from `strands` up.
    [[nodiscard]] virtual int tile_nodes(int node_count) const = 0;

    /// Whether it needs `Tiled::terms`.
    [[nodiscard]] virtual bool gathers() const = 0;

    virtual Motion run(const Net& net, const Motion& motion, std::int64_t most_iterations) = 0;
};

std::unique_ptr<Stepper> cpu_stepper(Precision precision, int threads);
std::unique_ptr<Stepper> cuda_stepper(Precision precision);

} // namespace lockstep::relaxation
