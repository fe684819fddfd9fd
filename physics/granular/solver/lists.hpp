#pragma once

#include "engine/compute/growing.hpp"
#include "physics/granular/setup/setup.hpp"
#include "physics/granular/solver/stepper.hpp"

#include <map>

namespace lockstep::granular {

std::unique_ptr<Stepper> stepper_for(const Execution& execution);

/// Owns the arrays of a `Neighbourhood`, and makes its lists. A search is `sort`, then the caller brings its own arrays
/// into that order, and then `build`.
class Lists {
public:
    /// The skin is this share of the least radius, or of up to three times that where most grains are far larger.
    Lists(Stepper& stepper, Neighbourhood& near, const Space& space, const Meshes& meshes, double skin);

    void put_walls(const std::vector<Wall>& walls);
    [[nodiscard]] std::vector<Wall> walls() const;

    /// The solids change theirs.
    [[nodiscard]] Triangle* triangles() const { return triangles_.get(); }
    [[nodiscard]] BoxNode* nodes() const { return nodes_.get(); }

    /// For grains behind the present ones. Their rows have no meaning until the next search.
    void add(std::span<const Place> places);

    /// The keys of the grains, in their new order.
    const std::uint64_t* sort(const Place* places);

    /// Drops the grains that are gone, which have been sorted last. Returns the room that all rows take.
    std::size_t build(const Place* places, const int* ids, const int* least_room);

private:
    void set_levels();

    Stepper& stepper_;
    Neighbourhood& near_;
    double skin_share_;
    double least_radius_ = maths::infinity;
    double sum_of_radii_ = 0;
    double added_ = 0;
    std::map<std::uint64_t, double> largest_in_class_; ///< there are eight classes for a factor of two in radius
    Search search_;

    Growing<Wall> walls_{stepper_};
    Growing<Triangle> triangles_{stepper_};
    Growing<BoxNode> nodes_{stepper_};
    Growing<Row> rows_{stepper_};
    Growing<int> neighbours_{stepper_};
    Growing<Face> faces_{stepper_};
    Growing<Point> listed_{stepper_};
    Growing<std::uint64_t> keys_{stepper_};
    Growing<Cell> cells_{stepper_};
    Growing<int> found_{stepper_};
    Growing<int> cursors_{stepper_};
    Growing<SearchTally> tally_{stepper_};
};

} // namespace lockstep::granular
