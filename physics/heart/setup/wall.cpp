#include "physics/heart/setup/workshop.hpp"

#include <fmt/core.h>
#include <numeric>

namespace lockstep::heart {
namespace {

using Seeds = std::array<bool, most_tissues + 1>;

/// Two arrays over the cells, which each transform and each filter uses in turn.
struct Scratch {
    Temporary<int> spare;
    Temporary<SpreadDistances::Parabola> envelopes;
};

const int* squared_distances_to(const Seeds& seeds, Workshop& workshop, const Scratch& scratch) {
    const Grid& grid = workshop.body.grid;
    int* squares = workshop.temporary(workshop.backend.allocate<int>(grid.cells()));
    int* before = scratch.spare.get();
    workshop.backend.run(MarkSeeds{workshop.body.tissues, seeds, before}, grid.cells());
    for (int axis = 0; axis < 3; ++axis) {
        workshop.backend.run(SpreadDistances{grid, axis, before, squares, scratch.envelopes.get()},
                             grid.cells() / (grid.counts[axis] + 2));
        std::swap(before, squares);
    }
    return before;
}

const float* smoothed(const int* squares, Workshop& workshop, const Scratch& scratch) {
    constexpr double smoothing = 2e-3; // its standard deviation; the filter reaches four of them
    const Grid& grid = workshop.body.grid;
    const double width = smoothing / grid.spacing;
    const int radius = int(std::lround(4 * width));
    std::vector<double> weights(2 * (radius + Smooth::stretch) - 1);
    for (int place = -radius; place <= radius; ++place) {
        weights[weights.size() / 2 + place] = std::exp(-maths::square(place / width) / 2);
    }
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    std::for_each(weights.begin(), weights.end(), [&](double& weight) { weight /= sum; });
    const float* stored_weights = workshop.temporary(array_of<float>(workshop.backend, weights));

    auto* after = workshop.temporary(workshop.backend.allocate<float>(grid.cells()));
    auto* before = reinterpret_cast<float*>(scratch.spare.get());
    workshop.backend.run(TakeRoots{squares, before}, grid.cells());
    for (int axis = 0; axis < 3; ++axis) {
        const Smooth smooth{grid, axis, radius, stored_weights, before, after};
        workshop.backend.run(smooth, smooth.jobs().x * smooth.jobs().y * smooth.jobs().z);
        std::swap(before, after);
    }
    return before;
}

/// 0 after an error.
int cavity_of(Workshop& workshop, const std::string& key, const std::string& name, const std::vector<int>& counts) {
    int number = 0;
    workshop.reading.attempt("model.wall." + key, [&] {
        const int tissue = workshop.tissue_number(name);
        if (tissue == 0 || workshop.body.chambers[tissue] >= 0) {
            throw InputError("a cavity must be a tissue of its own, with no speed", "declare one as in blood: {}");
        }
        if (counts[tissue] == 0) {
            throw InputError("the geometry has no voxel of this tissue",
                             "the wall is measured before the regions are painted");
        }
        number = tissue;
    });
    return number;
}

void tell_of_outside(Workshop& workshop, const std::vector<int>& counts, int left, int right) {
    const Indices sides = workshop.body.grid.counts;
    if (std::min({sides.x, sides.y, sides.z}) == 1) {
        workshop.reading.warn("model.wall", "the grid is one voxel thick, and all beyond it counts as outside, so "
                                            "transmural is not the depth across the wall");
    }
    for (int tissue = 1; tissue < int(counts.size()); ++tissue) {
        if (counts[tissue] > 0 && workshop.body.chambers[tissue] < 0 && tissue != left && tissue != right) {
            workshop.reading.warn("model.wall",
                                  fmt::format("{} does not conduct, so it counts as outside the wall, and transmural "
                                              "and rule fibres bend round it. "
                                              "For a scar within the wall, give the geometry a conducting tissue "
                                              "there, and make that the scar in regions",
                                              workshop.settings.tissues[tissue - 1].name));
        }
    }
}

} // namespace

void add_wall(Workshop& workshop) {
    const WallSettings& given = *workshop.settings.wall;
    const Grid& grid = workshop.body.grid;
    const std::vector<int> counts = count_tissues(workshop);
    const int left = cavity_of(workshop, "left_cavity", given.left_cavity, counts);
    const int right = given.right_cavity ? cavity_of(workshop, "right_cavity", *given.right_cavity, counts) : -1;
    if (left == right && left != 0) {
        workshop.reading.error("model.wall.right_cavity", "the two cavities must be different tissues");
    }
    if (Point::of(given.long_axis) == Point()) {
        workshop.reading.error("model.wall.long_axis", "it must not be zero");
    }
    if (std::max({grid.counts.x, grid.counts.y, grid.counts.z}) > longest_walled_side) {
        workshop.reading.error("model.wall",
                               fmt::format("with a wall, a side may have {} voxels at the most", longest_walled_side));
    }
    if (!workshop.reading.is_sound("model.wall")) {
        return;
    }
    tell_of_outside(workshop, counts, left, right);
    const Scratch scratch{{workshop.backend, std::size_t(grid.cells())}, {workshop.backend, std::size_t(grid.cells())}};
    const auto to_tissues = [&](const auto& is_seed) {
        Seeds seeds{};
        for (int tissue = 0; tissue <= most_tissues; ++tissue) {
            seeds[tissue] = is_seed(tissue);
        }
        return squared_distances_to(seeds, workshop, scratch);
    };
    Wall& wall = workshop.body.wall;
    wall.to_left = to_tissues([&](int tissue) { return tissue == left; });
    wall.to_right = right < 0 ? nullptr : to_tissues([&](int tissue) { return tissue == right; });
    wall.to_outside = to_tissues([&](int tissue) {
        return tissue != left && tissue != right && workshop.body.chambers[tissue] != chamber::ventricles;
    });
    if (const FibreSettings& fibres = workshop.settings.fibres; fibres.type == FibreSettings::Type::rule) {
        workshop.rule = {smoothed(wall.to_left, workshop, scratch),
                         right < 0 ? nullptr : smoothed(wall.to_right, workshop, scratch),
                         direction_of(Point::of(given.long_axis)), fibres.endo_angle, fibres.epi_angle};
    }
}

} // namespace lockstep::heart
