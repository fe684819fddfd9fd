#include "engine/compute/failure.hpp"
#include "engine/compute/machine.hpp"
#include "physics/heart/setup/workshop.hpp"

#include <fmt/core.h>

namespace lockstep::heart {
namespace {

/// A window is too short to hold a gap between beats.
constexpr double longest_window = beat_gap / 2;

/// From one firing of a voxel to the next.
double shortest_period(const Workshop& workshop) {
    double shortest = never;
    for (std::size_t tissue = 1; tissue < workshop.tissues.size(); ++tissue) {
        shortest = std::min(shortest, workshop.ranges[tissue].apd.least + workshop.tissues[tissue].min_di);
    }
    return shortest;
}

void check_tissues_against_step(Workshop& workshop) {
    for (std::size_t tissue = 1; tissue < workshop.tissues.size(); ++tissue) {
        const std::string path = "model.tissues." + workshop.settings.tissues[tissue - 1].name;
        if (workshop.tissues[tissue].cycle_length < 2 * workshop.anatomy.step) {
            workshop.reading.error(path + ".automaticity.cycle_length",
                                   "it must be at least two steps, " +
                                       readable(2 * workshop.anatomy.step, units::time));
        }
        const double crossing = std::sqrt(3.0) * workshop.anatomy.grid.spacing / workshop.ranges[tissue].speed.least;
        if (crossing > shortest_period(workshop)) {
            workshop.reading.warn(
                path,
                fmt::format("a front may take {} to cross a voxel, and tissue may recover in {}. A wave "
                            "could then turn back into its own wake, so use a finer spacing",
                            readable(crossing, units::time, 3), readable(shortest_period(workshop), units::time, 3)));
        }
    }
}

void build(Workshop& workshop) {
    const Reading& reading = workshop.reading;
    const auto is_sound = [&](const std::string& key) { return reading.is_sound("model." + key); };
    add_tissues(workshop);
    if (workshop.tissues.empty()) {
        return;
    }
    add_geometry(workshop);
    if (is_sound("geometry")) {
        paint(workshop, workshop.settings.geometry.shapes, "model.geometry.shapes");
    }
    if (is_sound("geometry") && workshop.settings.wall) {
        add_wall(workshop);
    }
    if (!is_sound("geometry") || !is_sound("wall")) {
        return;
    }
    paint(workshop, workshop.settings.regions, "model.regions");
    if (is_sound("regions")) {
        add_index(workshop);
    }
    if (is_sound("regions") && is_sound("geometry")) {
        add_voxels(workshop, add_blocks(workshop));
    }
    if (workshop.links != nullptr) {
        choose_step(workshop);
        add_protocol(workshop);
        add_electrodes(workshop);
    }
}

} // namespace

/// Samples look back one firing, and lag by two steps. So no voxel may fire twice in a window and three steps.
void choose_step(Workshop& workshop) {
    Setup& setup = workshop.setup;
    double fastest = 0;
    for (const TissueRanges& ranges : workshop.ranges) {
        fastest = std::max(fastest, ranges.speed.greatest);
        setup.longest_apd = std::max(setup.longest_apd, ranges.apd.greatest);
    }
    const double period = shortest_period(workshop);
    const double longest = std::min({setup.anatomy.grid.spacing / (2 * fastest), period / 4, longest_window});
    const double step = setup.anatomy.step = std::min(setup.run.step.value_or(longest), longest * (1 + 1e-9));
    if (setup.run.step > step) {
        workshop.reading.error("time.step", "it may be at most " + readable(longest, units::time, 6),
                               "a step is at most half a voxel of the fastest front, a quarter of the shortest "
                               "refractory period, and 25 ms; use auto");
    }
    setup.anatomy.sample_interval = setup.run.series_every.expected_time(step);
    if (setup.anatomy.sample_interval < 1e-6 * (1 - 1e-9) && workshop.reading.is_sound("output")) {
        workshop.reading.error("output.series.every", "it must be at least 1 us");
    }
    const double window = std::min({longest_window, period - 3 * step, 1024 * setup.anatomy.sample_interval});
    setup.window_steps = std::int64_t(std::clamp(window / step, 1.0, 1e9));
    check_tissues_against_step(workshop);
}

double bytes_needed(const Settings& settings, double cells, double voxels) {
    const double per_cell = 1.25 + (settings.wall ? 28 : 0);
    constexpr double per_voxel = sizeof(Cells) + sizeof(Links) + sizeof(Timing) + sizeof(Front) + sizeof(Past) +
                                 sizeof(Proposal) + 3 * sizeof(int);
    return std::max(cells * per_cell + 48 * voxels, voxels * per_voxel);
}

void require_memory(const Workshop& workshop, double bytes) {
    const bool is_on_gpu = workshop.setup.run.backend == Backend::cuda;
    if (bytes < 1e8) {
        return;
    }
    const double free = is_on_gpu ? find_gpu().gpu.value_or(Gpu()).free_memory : available_memory();
    if (bytes > free && !workshop.reading.has_errors()) {
        throw RunFailure(fmt::format("the heart needs {} more {}, but {} is free; use a coarser spacing{}",
                                     readable(bytes, "B", 3), is_on_gpu ? "GPU memory" : "memory",
                                     readable(free, "B", 3), is_on_gpu ? ", or --backend cpu" : ""));
    }
    if (bytes > free) {
        workshop.reading.throw_if_errors();
    }
}

void prepare_setup(Setup& setup, Reading& reading) {
    setup.backend = stepper_for({setup.run.backend, setup.run.precision, setup.run.threads}, cpu_stepper,
                                LOCKSTEP_IF_CUDA(cuda_stepper));
    Workshop workshop{setup, reading};
    build(workshop);
    setup.backend->wait(); // the simulation has a back end of its own
    for (const void* array : workshop.temporaries) {
        setup.backend->release(array);
    }
}

} // namespace lockstep::heart
