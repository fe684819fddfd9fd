#include "physics/josephson/setup/setup.hpp"

#include "physics/josephson/setup/ensembles.hpp"

#include <fmt/core.h>

namespace lockstep::josephson {
namespace {

using Kind = Experiment::Type;

Features features_of(const Setup& setup, bool inertia) {
    const Task task = setup.task();
    Features features{
        .inertia = inertia, .thermal = false, .marks = task != Task::phase_stop, .levels = task == Task::forward_flux};
    for (const Point& point : setup.points) {
        if (point.inertia == inertia) {
            features.thermal = features.thermal || point.temperature > 0;
            features.harmonics = features.harmonics || point.washboard.has_harmonics();
            features.gap = features.gap || point.settings.junction.gap;
            features.driven = features.driven || !point.settings.signals.empty() || !point.settings.noise.empty();
        }
    }
    return features;
}

/// The two kinds of step have a queue each, since a kernel takes only one.
void add_points(Setup& setup, bool inertia, Waveforms& waveforms, Complaints& complaints) {
    const std::int64_t first_record = setup.records;
    const std::size_t first_ensemble = setup.ensembles.size();
    for (std::size_t index = 0;
         index < setup.points.size() && complaints.reading.is_sound("model") && complaints.reading.is_sound("time");
         ++index) {
        complaints.where = [&setup, index] { return setup.scan.at(index); };
        if (setup.points[index].inertia == inertia) {
            complaints.reading.attempt("model", [&] { add_ensembles(setup, index, waveforms, complaints); });
        }
    }
    int last_stage = -1;
    for (std::size_t index = first_ensemble; index < setup.ensembles.size(); ++index) {
        last_stage = std::max(last_stage, setup.ensembles[index].last_stage);
    }
    for (int stage = 0; stage <= last_stage; ++stage) {
        setup.rounds.push_back({first_record, setup.records, features_of(setup, inertia), stage});
    }
}

/// The watched trajectories run first, and the later queue passes over their records.
void add_watched_round(Setup& setup, Reading& reading) {
    const Point& first = setup.points.front();
    const std::int64_t count = watched_trajectories(first, setup.run);
    if (first.settings.traces > first.trajectories) {
        reading.error("model.traces", fmt::format("there are only {} trajectories", first.trajectories));
    } else if (count > 0 && setup.task() == Task::forward_flux) {
        reading.error("output.fields.names",
                      "forward flux has no density, since its walkers are no whole trajectories");
    } else if (count > 0) {
        const std::int64_t first_record = setup.ensembles_of(first).front().first_record;
        Round watched{first_record, first_record + count, features_of(setup, first.inertia), 0, true};
        watched.features.marks = true;
        setup.rounds.insert(setup.rounds.begin(), watched);
    }
}

} // namespace

double records_of(const Point& point) {
    const bool has_nodes = point.task() == Task::forward_flux && point.ramp != 0;
    const bool has_currents = point.is(Kind::iv) && !point.settings.experiment.up_down;
    const std::size_t ensembles = has_nodes                   ? 5
                                  : has_currents              ? point.currents.size()
                                  : point.is(Kind::detection) ? 2
                                                              : 1;
    return double(ensembles) * double(point.trajectories);
}

int readings_per_record(const std::vector<Point>& points) {
    std::size_t most = 0;
    for (const Point& point : points) {
        most = std::max<std::size_t>(most, point.task() == Task::iv             ? point.currents_in_turn()
                                           : point.task() == Task::forward_flux ? std::size_t(walker_readings)
                                                                                : 0);
    }
    return int(most);
}

std::int64_t watched_trajectories(const Point& first, const RunSettings& run) {
    return run.has_fields() ? first.trajectories : first.settings.traces;
}

void prepare_setup(Setup& setup, Reading& reading) {
    Complaints complaints{reading};
    Waveforms waveforms(setup.lists, setup.points.size());
    add_points(setup, true, waveforms, complaints);
    add_points(setup, false, waveforms, complaints);
    setup.readings_per_record = readings_per_record(setup.points);
    if (!reading.has_errors()) {
        add_watched_round(setup, reading);
    }
}

} // namespace lockstep::josephson
