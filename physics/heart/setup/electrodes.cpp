#include "engine/compute/reals.hpp"
#include "engine/scenario/text.hpp"
#include "physics/heart/outputs.hpp"
#include "physics/heart/setup/selection.hpp"
#include "physics/heart/setup/workshop.hpp"

namespace lockstep::heart {
namespace {

/// On the surface the solid angle jumps, so that counts as inside.
bool touches_tissue(const Setup& setup, Point indices) {
    constexpr double reach = 0.5 + 1e-6;
    const Grid& grid = setup.anatomy.grid;
    for (int corner = 0; corner < 8; ++corner) {
        Indices place;
        for (int axis = 0; axis < 3; ++axis) {
            const double index =
                has_bit(corner, axis) ? std::floor(indices[axis] + reach) : std::ceil(indices[axis] - reach);
            place[axis] = int(std::clamp<double>(index, -1, grid.counts[axis]));
        }
        if (const int cell = grid.cell_at(place); setup.index[cell / 32].has(cell)) {
            return true;
        }
    }
    return false;
}

void check_names(const std::vector<Named<Triple>>& electrodes, Reading& reading) {
    std::set<std::string> names;
    for (const Lead& lead : leads_of(electrodes)) {
        if (!names.insert(lead.name).second) {
            reading.error("model.ecg.electrodes." + lead.name, "a lead has this name already");
        }
    }
    const auto is_limb = [](const Named<Triple>& electrode) {
        const std::string name = lower_case(electrode.name);
        return name == "ra" || name == "la" || name == "ll";
    };
    if (!names.contains("aVF") && std::any_of(electrodes.begin(), electrodes.end(), is_limb)) {
        reading.warn("model.ecg.electrodes",
                     "the leads need all of RA, LA and LL, in capitals, so each electrode gives its own potential");
    }
}

} // namespace

void add_electrodes(Workshop& workshop) {
    const auto& electrodes = workshop.settings.electrodes;
    Anatomy& anatomy = workshop.anatomy;
    check_names(electrodes, workshop.reading);
    std::vector<Point> places;
    for (const auto& [name, place] : electrodes) {
        if (touches_tissue(workshop.setup, places.emplace_back(anatomy.grid.indices_at(Point::of(place))))) {
            workshop.reading.error("model.ecg.electrodes." + name, "it lies in or on conducting tissue");
        }
    }
    if (places.empty() || workshop.reading.has_errors()) {
        return;
    }
    anatomy.electrodes = int(places.size());
    std::tie(anatomy.surface, anatomy.surface_count) =
        voxels_that(HasFreeFace{anatomy.links}, workshop.backend, anatomy.voxels);
    const std::int64_t count = std::int64_t(maths::parts_to_cover(anatomy.electrodes, electrode_group)) *
                               electrode_group * anatomy.surface_count;
    require_memory(workshop, double(count) * (sizeof(double) + 2));
    const Temporary<Point> stored_places(workshop.backend, places);
    with_real(workshop.setup.run.precision, [&]<class Real>(Real) {
        Real* weights = workshop.backend.allocate<Real>(count);
        const double per_steradian = workshop.settings.conductivity_ratio / (4 * maths::pi);
        workshop.backend.run(WeighSurface<Real>{anatomy, stored_places.get(), per_steradian, weights}, count);
        anatomy.weights = weights;
    });
}

} // namespace lockstep::heart
