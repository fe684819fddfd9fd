#include "physics/josephson/solver/trajectories.hpp"

namespace lockstep::josephson {
namespace {

void transfer_lanes(Archive& archive, std::vector<Lane>& lanes) {
    std::sort(lanes.begin(), lanes.end(), [](const Lane& a, const Lane& b) { return a.record < b.record; });
    archive.count_of("lanes", lanes);
    archive.column("lanes/record", lanes, &Lane::record);
    archive.column("lanes/step", lanes, &Lane::step);
    archive.column("lanes/mark", lanes, &Lane::mark);
    archive.column("lanes/ensemble", lanes, &Lane::ensemble);
    archive.column("lanes/leg", lanes, &Lane::leg);
    archive.column("lanes/winding", lanes, &Lane::winding);
    archive.column("lanes/phase", lanes, &Lane::phase);
    archive.column("lanes/velocity", lanes, &Lane::velocity);
    archive.column("lanes/force", lanes, &Lane::force);
    archive.column("lanes/origin", lanes, &Lane::origin);
    for (int source = 0; source < most_noise_sources; ++source) {
        archive.column("lanes/coloured/" + std::to_string(source), lanes,
                       [source](Lane& lane) -> double& { return lane.coloured[source]; });
    }
}

} // namespace

Trajectories::Steps Trajectories::steps_of(std::span<const Ensemble> ensembles) const {
    Steps steps;
    for (const Ensemble& ensemble : ensembles) {
        for (const Record& record : std::span(records).subspan(ensemble.first_record, ensemble.size)) {
            steps.sum += record.steps();
            steps.most = std::max(steps.most, record.steps());
        }
    }
    return steps;
}

void Trajectories::state(Archive& archive, const Setup& setup) {
    records.resize(setup.records);
    archive.column("records", records, &Record::word);
    archive.array("readings", readings, records.size() * setup.readings_per_record);
    transfer_lanes(archive, lanes);
}

std::int64_t Trajectories::reopen(const Setup& setup) {
    lanes.clear();
    std::int64_t steps = 0;
    const Round& first = setup.rounds.front();
    for (std::int64_t index = 0; index < setup.records; ++index) {
        const bool is_watched = first.is_watched && index >= first.first_record && index < first.end_record;
        records[index] = is_watched || !records[index].is_event() ? Record() : records[index];
        steps += records[index].steps();
    }
    return steps;
}

bool transfer_ends(Archive& archive, const Setup& setup) {
    std::vector<std::pair<double, std::int64_t>> stored;
    stored.reserve(setup.points.size());
    for (const Point& point : setup.points) {
        stored.emplace_back(point.step, point.end);
    }
    archive.column("points/step", stored, [](auto& point) -> double& { return point.first; });
    archive.column("points/end", stored, [](auto& point) -> std::int64_t& { return point.second; });
    bool is_later = false;
    for (std::size_t index = 0; index < stored.size(); ++index) {
        const Point& point = setup.points[index];
        if (std::abs(stored[index].first / point.step - 1) > 1e-12) {
            archive.refuse("the new end would change the automatic step; start a new run");
        }
        if (point.end < stored[index].second) {
            archive.refuse("the new end must be later than the old one");
        }
        is_later = is_later || point.end > stored[index].second;
    }
    return is_later;
}

} // namespace lockstep::josephson
