#pragma once

#include "engine/compute/cpu.hpp"
#include "physics/relaxation/solver/load_case.hpp"
#include "physics/relaxation/solver/stepper.hpp"
#include "physics/relaxation/solver/tiles.hpp"

namespace lockstep::relaxation {

/// Keeps a structure on a back end, and relaxes it under one load case after another.
class Solver {
public:
    static constexpr std::int64_t longest_batch = 1 << 14; ///< in iterations

    Solver(const Structure& structure, const Execution& execution);

    /// From rest.
    void start(const LoadCase& load_case, const State& state);

    /// Makes up to so many more iterations, and returns the residual of each check among them.
    std::vector<ResidualSample> run(std::int64_t iterations);

    [[nodiscard]] const Motion& motion() const { return motion_; }

    /// Those of the nodes that are used.
    void read_positions(std::vector<Vector>& positions) const;

    /// Saves or restores all that `start` does not set.
    void state(Archive& archive);

    [[nodiscard]] std::size_t allocated_bytes() const { return stepper_->allocated_bytes(); }

private:
    /// Replaces an array of the back end. With no values it is null.
    template <class Pointer, class T>
    void put(Pointer& array, const std::vector<T>& values);

    template <class Nodes>
    void put_elements(Tiled<Nodes>& tiled, const std::vector<Nodes>& elements, const TiledElements& lists);

    void put_chambers();
    void put_loadings(const std::vector<Loading>& loadings);
    void put_air(const std::vector<ChamberState>& chambers);

    const Structure& structure_;
    Cpu host_; ///< puts the arrays in the order of the net
    std::unique_ptr<Stepper> stepper_;
    Tiles tiles_;
    Net net_;
    Motion motion_;
    std::vector<SealedChamber> sealed_;
    int patch_count_ = 0;
    std::map<const void*, std::size_t> lengths_; ///< of the arrays that were put
};

} // namespace lockstep::relaxation
