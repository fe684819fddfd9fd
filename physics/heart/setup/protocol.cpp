#include "physics/heart/setup/workshop.hpp"

#include <fmt/core.h>

/// Stimuli, blocks, probes and the conduction system.
namespace lockstep::heart {
namespace {

/// None after an error.
std::vector<int> voxels_of(Workshop& workshop, const SiteSettings& site, const std::string& path,
                           const std::string& key = "") {
    std::vector<int> voxels;
    workshop.reading.attempt(path + key, [&] { voxels = cells_of(workshop, site, path); });
    std::for_each(voxels.begin(), voxels.end(), [&](int& cell) { cell = workshop.setup.voxel_of(cell); });
    return voxels;
}

std::vector<double> times_of(const StimulusSettings& stimulus) {
    if (stimulus.count > 1 && !stimulus.cycle_length) {
        throw InputError("a train of several pulses needs cycle_length");
    }
    std::vector<double> times(stimulus.count);
    for (std::size_t pulse = 0; pulse < times.size(); ++pulse) {
        times[pulse] = stimulus.start + double(pulse) * stimulus.cycle_length.value_or(0);
    }
    for (const double coupling : stimulus.extra) {
        times.push_back(times.back() + coupling);
    }
    return times;
}

void add_stimuli(Workshop& workshop) {
    std::vector<ScheduledPulse>& schedule = workshop.setup.pulses;
    std::vector<Pulse> of_stimuli;
    for (const auto& stimulus : workshop.settings.stimuli) {
        const std::string path = "model.stimuli." + stimulus.name;
        workshop.reading.attempt(path, [&] {
            for (const double time : times_of(stimulus.value)) {
                schedule.push_back({time, int(of_stimuli.size())});
            }
        });
        const std::vector<int> voxels = voxels_of(workshop, stimulus.value.site, path, ".site");
        of_stimuli.push_back({0, array_of<int>(workshop.backend, voxels), int(voxels.size())});
    }
    std::stable_sort(schedule.begin(), schedule.end(), [](const auto& a, const auto& b) { return a.time < b.time; });
    std::vector<Pulse> pulses(schedule.size() + 1);
    for (std::size_t pulse = 0; pulse < schedule.size(); ++pulse) {
        pulses[pulse] = of_stimuli[schedule[pulse].stimulus];
        pulses[pulse].time = schedule[pulse].time;
    }
    workshop.anatomy.pulses = array_of<Pulse>(workshop.backend, pulses);
    workshop.anatomy.pulse_count = int(schedule.size());
    if (workshop.settings.stimuli.empty() && workshop.anatomy.pacemaker_count == 0) {
        workshop.reading.warn("model.stimuli", "there is no stimulus and no pacemaker, so nothing will fire");
    }
}

/// The voxels of probes or nodes, which are marked as watched. A junction has -1.
std::vector<int> watch(Workshop& workshop, const std::vector<Named<SiteSettings>>& points, const std::string& path) {
    std::vector<int> watched(points.size(), -1);
    for (std::size_t point = 0; point < points.size(); ++point) {
        const auto& [name, site] = points[point];
        if (!site.at && site.only) {
            workshop.reading.error(path + name, "only needs at", "a junction is written {}");
        }
        for (const int voxel : site.at ? voxels_of(workshop, site, path + name) : std::vector<int>()) {
            Links links = workshop.backend.view(workshop.links + voxel, 1)[0];
            links.bits |= 1U << Links::watched;
            workshop.backend.upload(workshop.links + voxel, std::span<const Links>(&links, 1));
            watched[point] = voxel;
        }
    }
    return watched;
}

/// Returns the least time from one exit to the next.
double set_path(Workshop& workshop, const Named<PathSettings>& named, Path& path) {
    const PathSettings& given = named.value;
    const std::string prefix = "model.conduction.paths." + named.name;
    workshop.reading.attempt(prefix + ".from",
                             [&] { path.nodes[0] = require_name(given.from, workshop.settings.nodes, "node"); });
    workshop.reading.attempt(prefix + ".to",
                             [&] { path.nodes[1] = require_name(given.to, workshop.settings.nodes, "node"); });
    if (given.from == given.to) {
        workshop.reading.error(prefix + ".to", "a path must join two different nodes");
    }
    path.is_open = {!given.is_blocked, !given.is_blocked && given.is_retrograde};
    path.refractory = given.refractory;
    Extremes delays;
    workshop.reading.attempt(prefix + ".delay", [&] {
        std::tie(path.delay, delays) = tabulate(workshop, given.delay, "delay", units::time, given.refractory);
        if (delays.least < 2 * workshop.anatomy.step * (1 - 1e-9)) {
            throw InputError(fmt::format("it must be at least two steps, {}, but it can be {}",
                                         readable(2 * workshop.anatomy.step, units::time),
                                         readable(delays.least, units::time)),
                             "lengthen it, or shorten time.step");
        }
    });
    return delays.least + given.refractory;
}

void add_conduction(Workshop& workshop) {
    const std::vector<int> nodes = watch(workshop, workshop.settings.nodes, "model.conduction.nodes.");
    const double window = double(workshop.setup.window_steps) * workshop.anatomy.step;
    std::vector<Path> paths;
    std::vector<std::int64_t> firings(nodes.size() + 1, 2); // the most of each node in a window
    for (const auto& given : workshop.settings.paths) {
        const double period = set_path(workshop, given, paths.emplace_back());
        for (const int node : paths.back().nodes) {
            firings[node] += 2 + std::int64_t(window / std::max(period, workshop.anatomy.step));
        }
    }
    for (const Path& path : paths) {
        workshop.setup.path_entries_per_window += firings[path.nodes[0]] + firings[path.nodes[1]];
    }
    workshop.anatomy.nodes = array_of<int>(workshop.backend, nodes);
    workshop.anatomy.node_count = int(nodes.size());
    workshop.anatomy.paths = array_of<Path>(workshop.backend, paths);
    workshop.anatomy.path_count = int(paths.size());
}

} // namespace

std::vector<std::uint16_t> add_blocks(Workshop& workshop) {
    if (workshop.settings.blocks.empty()) {
        return {};
    }
    std::vector<std::uint16_t> covers(workshop.anatomy.voxels);
    std::vector<int> starts{0, 0};
    std::vector<Interval> blocks;
    for (const auto& [name, given] : workshop.settings.blocks) {
        const std::string path = "model.blocks." + name;
        if (given.until && *given.until < given.from) {
            workshop.reading.error(path + ".until", "the block ends before it starts");
        }
        std::map<int, int> with_this_block; // from each set that it meets
        for (const int voxel : voxels_of(workshop, given.site, path, ".site")) {
            const auto [set, is_new] = with_this_block.emplace(covers[voxel], int(starts.size()) - 1);
            if (is_new) {
                const std::vector<Interval> others(blocks.begin() + starts[set->first],
                                                   blocks.begin() + starts[set->first + 1]);
                blocks.insert(blocks.end(), others.begin(), others.end());
                blocks.push_back({given.from, given.until.value_or(never)});
                starts.push_back(int(blocks.size()));
            }
            covers[voxel] = std::uint16_t(set->second);
        }
        if (starts.size() > 65'536) {
            workshop.reading.error(path, "the blocks overlap in more than 65535 ways");
            return {};
        }
    }
    workshop.anatomy.cover_starts = array_of<int>(workshop.backend, starts);
    workshop.anatomy.blocks = array_of<Interval>(workshop.backend, blocks);
    return covers;
}

void add_protocol(Workshop& workshop) {
    add_stimuli(workshop);
    add_conduction(workshop);
    workshop.anatomy.probes =
        array_of<int>(workshop.backend, watch(workshop, workshop.settings.probes, "model.probes."));
    workshop.anatomy.probe_count = int(workshop.settings.probes.size());
}

} // namespace lockstep::heart
