#pragma once

#include "engine/model/problem.hpp"
#include "physics/heart/settings.hpp"
#include "physics/heart/solver/stepper.hpp"

namespace lockstep::heart {

/// Firings further apart than this belong to different beats.
inline constexpr double beat_gap = 50e-3;

struct ScheduledPulse {
    double time = 0;
    int stimulus = 0;
};

/// A heart that is ready to run. It is built on the back end of the run, which holds the arrays of `anatomy`.
struct Setup {
    const Settings& settings;
    RunSettings run{};
    std::unique_ptr<Stepper> backend{};
    Anatomy anatomy{};
    std::vector<SelectionWord> index{};
    std::vector<ScheduledPulse> pulses{}; ///< in order
    std::vector<Fact> facts{};

    double longest_apd = 0;
    std::int64_t window_steps = 1; ///< samples are taken after each so many
    std::int64_t path_entries_per_window = 0;

    // If frames are written.
    std::vector<std::uint8_t> cell_tissues{};
    std::vector<float> transmural{};

    /// The steps after which a span is reached.
    [[nodiscard]] std::int64_t steps_in(const Span& span) const {
        return std::int64_t(std::min(std::ceil(span.in_steps(anatomy.step)), 1e18));
    }

    /// At the most, with those of the steps that they lag by.
    [[nodiscard]] std::int64_t samples_per_window() const {
        return std::int64_t(double(window_steps + 3) * anatomy.step / anatomy.sample_interval) + 2;
    }

    [[nodiscard]] int voxel_of(int cell) const { return voxel_at(index.data(), cell); }
};

/// The grid of a box. Throws an InputError if it is empty or too large.
Grid grid_of_box(const GeometrySettings& box, int cuts);

/// About the most memory that a back end needs, while it is set up or while it runs.
double bytes_needed(const Settings& settings, double cells, double voxels);

void prepare_setup(Setup& setup, Reading& reading);

} // namespace lockstep::heart
