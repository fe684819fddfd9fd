#include "physics/waves/setup/probes.hpp"

namespace lockstep::waves {
namespace {

constexpr double rounding = 1e-7; ///< of a cell

bool is_placed(const std::string& path, const Pair& point, const Geometry& geometry, Reading& reading) {
    return reading.is_sound(path) && reading.attempt(path, [&] { geometry.require_inside(point); });
}

/// A point on a face belongs to the cell above it.
int cell_holding(double place, const Spacing& centres) {
    return std::clamp(int(std::floor(centres.index_of(place) + 0.5 + rounding)), 0, centres.count - 1);
}

TransectPoints points_of(const Named<Transect>& transect, const Geometry& geometry) {
    const auto& [from, to, time] = transect.value;
    const double length = std::hypot(to[0] - from[0], to[1] - from[1]);
    const int intervals = int(std::ceil(length / geometry.x.step - rounding));
    if (intervals < 1) {
        throw InputError("the transect has no length", "for one point, use a gauge");
    }
    TransectPoints points{transect.name, time, {}, {}, {}};
    for (int index = 0; index <= intervals; ++index) {
        const double share = double(index) / intervals;
        const Pair point{std::lerp(from[0], to[0], share), std::lerp(from[1], to[1], share)};
        points.distances.push_back(share * length);
        points.probes.push_back(geometry.probe_at(point));
        points.cells.push_back(cell_holding(point[1], geometry.y) * geometry.x.count +
                               cell_holding(point[0], geometry.x));
    }
    return points;
}

} // namespace

std::vector<Probe> place_gauges(const Settings& settings, const Geometry& geometry, Reading& reading) {
    std::vector<Probe> probes;
    for (const auto& [name, gauge] : settings.gauges) {
        if (is_placed("model.gauges." + name + ".at", gauge.at, geometry, reading)) {
            probes.push_back(geometry.probe_at(gauge.at));
        }
    }
    return probes;
}

std::vector<TransectPoints> place_transects(const Settings& settings, const Geometry& geometry, Reading& reading) {
    std::vector<TransectPoints> transects;
    for (const auto& transect : settings.transects) {
        const std::string path = "model.transects." + transect.name;
        const bool has_start = is_placed(path + ".from", transect.value.from, geometry, reading);
        if (is_placed(path + ".to", transect.value.to, geometry, reading) && has_start) {
            reading.attempt(path + ".to", [&] { transects.push_back(points_of(transect, geometry)); });
        }
    }
    return transects;
}

} // namespace lockstep::waves
