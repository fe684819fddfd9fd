#pragma once

#include "physics/granular/solver/solver.hpp"

namespace lockstep::granular {

/// The grains that are present, as the host sees them, in the order of their ids.
template <class Real>
class GrainsById {
public:
    GrainsById(const AnyBackend& backend, const Scene& scene, int next_id)
        : places_(backend.view(scene.copies[0].places, scene.near.count)),
          motions_(backend.view(scene.copies[0].motions<Real>(), scene.near.count)), indices_(next_id, -1) {
        for (int index = 0; index < scene.near.count; ++index) {
            indices_[motions_[index].id] = places_[index].is_gone() ? -1 : index;
        }
        std::erase(indices_, -1);
    }

    [[nodiscard]] std::size_t size() const { return indices_.size(); }

    /// Where the back end has a grain.
    [[nodiscard]] int index(std::size_t rank) const { return indices_[rank]; }

    GrainState operator[](std::size_t rank) const {
        const Place& place = places_[index(rank)];
        const Motion<Real>& motion = motions_[index(rank)];
        return {{place.centre, place.radius, motion.velocity.template as<double>(), motion.spin.template as<double>()},
                int(motion.id),
                int(motion.group),
                index(rank)};
    }

private:
    HostView<Place> places_;
    HostView<Motion<Real>> motions_;
    std::vector<int> indices_;
};

} // namespace lockstep::granular
