#include "physics/heart/setup/workshop.hpp"

#include "engine/compute/named_key.hpp"
#include <fmt/core.h>

namespace lockstep::heart {
namespace {

using Kind = SiteSettings::Type;
using Task = VisitSite::Task;

constexpr double reach_of_point = 3e-3;
constexpr double rounding = 1e-6; ///< of a spacing

void bound(Site& site, const Grid& grid, Point low, Point high) {
    for (int axis = 0; axis < 3; ++axis) {
        const auto held = [&](double index) { return int(std::clamp<double>(index, 0, grid.counts[axis])); };
        site.first[axis] = held(std::ceil(grid.indices_at(low)[axis] - rounding));
        site.counts[axis] =
            std::max(0, held(std::floor(grid.indices_at(high)[axis] + rounding) + 1) - site.first[axis]);
    }
}

void set_shape(Site& site, const Grid& grid, const SiteSettings& given) {
    site.counts = grid.counts;
    if (given.type == Kind::box) {
        for (int axis = 0; axis < 3; ++axis) {
            if (given.max[axis] < given.min[axis]) {
                throw InputError(fmt::format("along {} its max is below its min", "xyz"[axis]));
            }
        }
        bound(site, grid, Point::of(given.min), Point::of(given.max));
    } else if (given.type != Kind::all) {
        const double radius = given.type == Kind::point ? reach_of_point : given.radius;
        const Point radii = given.type == Kind::ellipsoid ? Point::of(given.radii) : Point{radius, radius, radius};
        site.centre = Point::of(given.at.value_or(given.centre));
        site.per_radius = {1 / radii.x, 1 / radii.y, 1 / radii.z};
        bound(site, grid, site.centre - radii, site.centre + radii);
    }
}

Site site_of(Workshop& workshop, const SiteSettings& given, const std::string& path, bool must_conduct) {
    Site site;
    set_shape(site, workshop.body.grid, given);
    site.takes_tissue.fill(!given.only);
    for (const std::string& name : given.only.value_or(Names())) {
        site.takes_tissue[workshop.tissue_number(name)] = true;
    }
    for (int tissue = 0; tissue <= most_tissues && must_conduct; ++tissue) {
        site.takes_tissue[tissue] &= workshop.body.chambers[tissue] >= 0;
    }
    if (given.where) {
        workshop.require_wall_for(*given.where);
        site.where = workshop.program_of(*given.where);
    }
    site.fraction = given.fraction.value_or(1);
    site.voxels_per_draw = workshop.setup.run.refinement;
    site.key = workshop.setup.run.seed;
    site.name = hash_of_name(path);
    return site;
}

SiteFindings visit(Workshop& workshop, const Site& site, Task task, std::uint8_t tissue = 0, int* cells = nullptr) {
    const Temporary<SiteFindings> findings(workshop.backend, 1);
    workshop.backend.run(VisitSite{workshop.body, site, task, tissue, cells, findings.get()},
                         site.counts.x * site.counts.y * site.counts.z);
    const SiteFindings found = findings.values()[0];
    if (found.undefined.cell != 0) {
        throw InputError("its formula is not a number at " + workshop.place_text(int(found.undefined.cell)));
    }
    return found;
}

std::vector<int> list(Workshop& workshop, const Site& site) {
    const Temporary<int> cells(workshop.backend, visit(workshop, site, Task::count).count);
    visit(workshop, site, Task::list, 0, cells.get());
    return cells.values();
}

/// Of two that are equally near, that with the lower x is taken, then y, then z.
int nearest_of(const std::vector<int>& cells, const Grid& grid, Point point) {
    const Point target = grid.indices_at(point);
    const auto distance = [&](int cell) { return norm(grid.place_of(cell).as<double>() - target); };
    const auto order = [&](int cell) {
        const Indices place = grid.place_of(cell);
        return std::tuple(place.x, place.y, place.z);
    };
    int nearest =
        *std::min_element(cells.begin(), cells.end(), [&](int a, int b) { return distance(a) < distance(b); });
    const double least = distance(nearest);
    for (const int cell : cells) {
        nearest = distance(cell) < least + rounding && order(cell) < order(nearest) ? cell : nearest;
    }
    return nearest;
}

[[noreturn]] void refuse_empty(const Workshop& workshop, const char* wanted) {
    throw InputError(
        fmt::format("the site holds no {}", wanted),
        fmt::format("the voxels have their centres from {} to {}", workshop.place_text(workshop.body.grid.cell_at({})),
                    workshop.place_text(workshop.body.grid.cell_at(workshop.body.grid.counts - Indices{1, 1, 1}))));
}

int land(Workshop& workshop, Site site, const std::string& path) {
    const Grid& grid = workshop.body.grid;
    std::vector<int> cells = list(workshop, site);
    const bool is_in_reach = !cells.empty();
    if (!is_in_reach) { // to say where the nearest is
        site.first = {};
        site.counts = grid.counts;
        site.per_radius = {};
        cells = list(workshop, site);
    }
    if (cells.empty()) {
        refuse_empty(workshop, "voxel that conducts");
    }
    const int cell = nearest_of(cells, grid, site.centre);
    const double away = norm(grid.centre_of(grid.place_of(cell)) - site.centre);
    const int tissue = workshop.backend.view(workshop.body.tissues + cell, 1)[0];
    const std::string landing = fmt::format("{} in {}, {:.3g} mm away", workshop.place_text(cell),
                                            workshop.settings.tissues[tissue - 1].name, std::round(away * 1e6) / 1e3);
    if (!is_in_reach) {
        throw InputError("no conducting voxel that it may take is within 3 mm", "the nearest is at " + landing);
    }
    workshop.setup.facts.push_back({path.substr(path.find('.') + 1), "at " + landing, true});
    return cell;
}

} // namespace

std::string Workshop::place_text(int cell) const {
    const Point centre = 1e3 * body.grid.centre_of(body.grid.place_of(cell));
    return fmt::format("({:.6g}, {:.6g}, {:.6g}) mm", centre.x, centre.y, centre.z);
}

void Workshop::require_wall_for(const Formula& formula) const {
    if (body.wall.to_left == nullptr && (formula.uses_variable(3) || formula.uses_variable(4))) {
        throw InputError("transmural and endo_distance need a wall",
                         settings.wall ? "shapes are painted before it is measured, so make this a region"
                                       : "add the key wall");
    }
}

std::vector<int> cells_of(Workshop& workshop, const SiteSettings& site, const std::string& path) {
    if (site.type == Kind::point) {
        return {land(workshop, site_of(workshop, site, path, true), path)};
    }
    std::vector<int> cells = list(workshop, site_of(workshop, site, path, true));
    if (cells.empty()) {
        refuse_empty(workshop, "voxel that conducts");
    }
    std::sort(cells.begin(), cells.end());
    return cells;
}

/// A share of 0 may leave a site empty, so that a sweep over it can start there.
void paint(Workshop& workshop, const std::vector<Named<SiteSettings>>& sites, const std::string& path) {
    for (const auto& entry : sites) {
        const SiteSettings& given = entry.value;
        const std::string own_path = path + "." + entry.name;
        const bool follows_fault = workshop.reading.has_errors();
        workshop.reading.attempt(own_path, [&] {
            const std::uint8_t tissue = workshop.tissue_number(given.tissue);
            if (given.type == Kind::point) {
                workshop.backend.upload(workshop.body.tissues + cells_of(workshop, given, own_path)[0],
                                        std::span(&tissue, 1));
            } else if (visit(workshop, site_of(workshop, given, own_path, false), Task::paint, tissue).has_cells == 0 &&
                       given.fraction != 0 && !(follows_fault && given.only)) {
                refuse_empty(workshop, "voxel");
            }
        });
    }
}

std::vector<int> count_tissues(Workshop& workshop) {
    const Temporary<int> counts(workshop.backend, workshop.tissues.size());
    workshop.backend.run(CountTissues{workshop.body, counts.get()},
                         maths::parts_to_cover(workshop.body.grid.cells(), CountTissues::stretch));
    return counts.values();
}

} // namespace lockstep::heart
