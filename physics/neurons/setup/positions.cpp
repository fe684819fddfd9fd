#include "physics/neurons/setup/positions.hpp"

#include "physics/neurons/setup/setup.hpp"

namespace lockstep::neurons {

Places::Places(const Named<PopulationSettings>& population, std::uint64_t seed)
    : population_(population.value), key_(key_for(seed, "populations." + population.name + ".positions")) {}

Point Places::operator[](std::int64_t neuron) const {
    if (!population_.positions) {
        return {};
    }
    const Positions& given = *population_.positions;
    if (given.grid) {
        const auto row = std::div(neuron, (*given.grid)[0]);
        const auto layer = std::div(row.quot, (*given.grid)[1]);
        return {double(row.rem) * *given.spacing, double(layer.rem) * *given.spacing,
                double(layer.quot) * *given.spacing};
    }
    if (given.box) {
        const PhiloxWords words = philox({0, std::uint32_t(neuron), 0, 0}, key_);
        const auto& [low, high] = *given.box;
        return {low.x + (high.x - low.x) * unit_interval(words[0]), low.y + (high.y - low.y) * unit_interval(words[1]),
                low.z + (high.z - low.z) * unit_interval(words[2])};
    }
    return given.listed[neuron];
}

std::vector<Point> Places::all() const {
    std::vector<Point> places(population_.size);
    for (std::int64_t neuron = 0; neuron < population_.size; ++neuron) {
        places[neuron] = (*this)[neuron];
    }
    return places;
}

Box bounds_of(const std::vector<Point>& places) {
    Box bounds;
    for (const Point& place : places) {
        bounds.take(place);
    }
    return bounds.is_empty() ? Box{Point(), Point()} : bounds;
}

std::vector<float> points_to_show(const Settings& settings, std::uint64_t seed) {
    constexpr double spacing = 20e-6;
    constexpr int gap = 3;
    std::vector<Point> placed;
    for (const auto& population : settings.populations) {
        if (population.value.positions) {
            const std::vector<Point> own = Places(population, seed).all();
            placed.insert(placed.end(), own.begin(), own.end());
        }
    }
    const auto [low, high] = bounds_of(placed);
    double left = placed.empty() ? 0 : high.x + gap * spacing;
    auto next_placed = placed.begin();
    std::vector<float> points;
    for (const auto& [name, population] : settings.populations) {
        const auto side = std::int64_t(std::ceil(std::sqrt(double(population.size))));
        for (std::int64_t neuron = 0; neuron < population.size; ++neuron) {
            const auto row = std::div(neuron, side);
            const Point place = population.positions ? *next_placed++
                                                     : Point{left + double(row.rem) * spacing,
                                                             low.y + double(row.quot) * spacing, low.z};
            points.insert(points.end(), {float(place.x), float(place.y), float(place.z)});
        }
        left += population.positions ? 0 : double(side + gap) * spacing;
    }
    return points;
}

} // namespace lockstep::neurons
