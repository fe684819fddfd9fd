#pragma once

#include "engine/model/array_archive.hpp"
#include "physics/granular/solver/lists.hpp"
#include "physics/granular/solver/solid_arrays.hpp"

namespace lockstep::granular {

/// The host's work on the solids of a scene, between stints.
class SolidKeeper {
public:
    SolidKeeper(const Setup& setup, Stepper& stepper, Precision precision, const Lists& lists, Scene& scene);

    /// Sets the laws of contact, and adds and removes solids.
    void enter(const Stage& stage, double time);

    /// For up to `count` steps of a stage that began at `origin` and has `done` behind it.
    void put_signals(double origin, std::int64_t done, int count);

    /// Brings the triangles to where the nodes are.
    void pose_surfaces() const;

    /// The same with their trees.
    void refit_trees() const;

    /// The same for a search, from which the nodes may stray.
    void prepare_search() const;

    void lower(int solid, double drop) const;
    void state(Archive& archive, const ArrayArchive& arrays) const;

    [[nodiscard]] std::vector<Solid> solids() const;
    [[nodiscard]] const SolidArrays& arrays() const { return arrays_; }
    [[nodiscard]] bool has_signals() const;

private:
    void order_trees();
    void start(int index, Solid& solid, double time) const;
    void add_signals(std::vector<double>& row, double time, double step) const;

    const Setup& setup_;
    Stepper& stepper_;
    Scene& scene_;
    Bodies& bodies_ = scene_.bodies;
    SolidArrays arrays_;
    RefitBoxes refit_;
    std::vector<int> nodes_of_height_; ///< how many the trees have, from the leaves up
    std::vector<bool> has_solid_;
    Growing<NodeLaw> laws_{stepper_};
    Growing<double> signals_{stepper_};
};

} // namespace lockstep::granular
