#pragma once

#include "engine/model/problem.hpp"
#include "physics/josephson/setup/scan.hpp"
#include "physics/josephson/setup/waveforms.hpp"

namespace lockstep::josephson {

/// Trajectories that share one queue.
struct Round {
    std::int64_t first_record = 0;
    std::int64_t end_record = 0;
    Features features;
    int stage = 0;
    bool is_watched = false; ///< for traces or the density
};

/// All that a simulation needs. It refers to the scan and the points, which must outlive it.
struct Setup {
    const Scan& scan;
    std::vector<Point>& points;
    RunSettings run{};
    Lists lists{};
    std::vector<Ensemble> ensembles{}; ///< those with inertia first
    std::vector<Round> rounds{};
    std::int64_t records = 0;
    int readings_per_record = 0;
    double density_speed = 0; ///< at the edge of the density

    [[nodiscard]] Task task() const { return points.front().task(); }
    [[nodiscard]] std::span<const Ensemble> ensembles_of(const Point& point) const {
        return std::span(ensembles).subspan(point.ensembles.first, point.ensembles.count);
    }
};

/// How many trajectories a point has in all. It is known before `prepare`.
double records_of(const Point& point);

int readings_per_record(const std::vector<Point>& points);

/// How many trajectories are watched, from the first of the first point.
std::int64_t watched_trajectories(const Point& first, const RunSettings& run);

/// Checks the points, gives them their steps, and fills the rest of the setup from `run`.
void prepare_setup(Setup& setup, Reading& reading);

} // namespace lockstep::josephson
