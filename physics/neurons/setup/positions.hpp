#pragma once

#include "engine/compute/box.hpp"
#include "engine/compute/philox.hpp"
#include "physics/neurons/settings.hpp"

namespace lockstep::neurons {

/// Where each neuron of a population is. With no positions, all are at the origin.
class Places {
public:
    Places(const Named<PopulationSettings>& population, std::uint64_t seed);

    Point operator[](std::int64_t neuron) const;
    [[nodiscard]] std::vector<Point> all() const;

private:
    const PopulationSettings& population_;
    PhiloxKey key_;
};

/// With no places, it holds the origin alone.
Box bounds_of(const std::vector<Point>& places);

/// x, y and z of every neuron of the network, for pictures. Populations with no positions stand as square grids in a
/// row, beside those that have them.
std::vector<float> points_to_show(const Settings& settings, std::uint64_t seed);

} // namespace lockstep::neurons
