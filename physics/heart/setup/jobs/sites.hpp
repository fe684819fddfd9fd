#pragma once

#include "engine/compute/atomic.hpp"
#include "engine/compute/bytecode.hpp"
#include "engine/compute/philox.hpp"
#include "physics/heart/setup/jobs/wall.hpp"

/// The tissue of each cell, and the jobs that find and paint a site.
namespace lockstep::heart {

/// Tissues are numbered from 1, and 0 is empty space.
inline constexpr int most_tissues = 255;

/// What a formula in place sees: x, y, z, transmural and endo_distance.
using PlaceVariables = std::array<double, 5>;

struct Body {
    Grid grid;
    std::uint8_t* tissues = nullptr;
    std::array<std::int8_t, most_tissues + 1> chambers{}; ///< of each tissue; negative if it does not conduct
    Wall wall;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE int chamber_at(int cell) const { return chambers[tissues[cell]]; }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE PlaceVariables variables_at(Indices place, const WallDepth& depth) const {
        const Point centre = grid.centre_of(place);
        return {centre.x, centre.y, centre.z, depth.transmural, depth.endo_distance * grid.spacing};
    }
};

/// The last of the cells at which something is wrong.
struct Fault {
    std::uint64_t cell = 0; ///< 0 for none, since that is in the border

    LOCKSTEP_HOST_DEVICE void note(int faulty) { raise_to(cell, faulty); }
};

struct Site {
    Indices first; ///< of the box that holds it
    Indices counts;
    Point centre;
    Point per_radius; ///< zero for the whole box
    std::array<bool, most_tissues + 1> takes_tissue{};
    bytecode::Program where;
    double fraction = 1;
    int voxels_per_draw = 1; ///< along each axis, so that the patches of a finer grid of `converge` are the same
    PhiloxKey key;
    std::array<std::uint32_t, 2> name{}; ///< a hash
};

struct SiteFindings {
    std::uint64_t has_cells = 0;
    Fault undefined; ///< where the formula is not a number
    int count = 0;
};

/// A job for each cell of a site's box.
struct VisitSite {
    enum class Task : std::uint8_t { paint, count, list };

    Body body;
    Site site;
    Task task;
    std::uint8_t paint;
    int* cells; ///< the list
    SiteFindings* findings;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool holds(Indices place, int cell) const {
        constexpr double border = 1 + 1e-9;
        const Point away = body.grid.centre_of(place) - site.centre;
        const Point scaled{away.x * site.per_radius.x, away.y * site.per_radius.y, away.z * site.per_radius.z};
        if (dot(scaled, scaled) > border || !site.takes_tissue[body.tissues[cell]]) {
            return false;
        }
        const double truth =
            site.where.exists() ? site.where(body.variables_at(place, body.wall.depth_at(cell)).data()) : 1;
        if (std::isnan(truth)) {
            findings->undefined.note(cell);
        }
        const int side = site.voxels_per_draw;
        const int draw = place.x / side +
                         body.grid.counts.x / side * (place.y / side + body.grid.counts.y / side * (place.z / side));
        const PhiloxWords counter{std::uint32_t(draw), 0, site.name[0], site.name[1]};
        return truth != 0 && (site.fraction == 1 || unit_interval(philox(counter, site.key)[0]) < site.fraction);
    }

    LOCKSTEP_HOST_DEVICE void operator()(std::int64_t job) const {
        const Indices place = site.first + place_in(site.counts, int(job));
        const int cell = body.grid.cell_at(place);
        if (!holds(place, cell)) {
            return;
        }
        if (task == Task::paint) {
            body.tissues[cell] = paint;
            raise_to(findings->has_cells, 1);
        } else if (const int slot = fetch_add(findings->count, 1); task == Task::list) {
            cells[slot] = cell;
        }
    }
};

/// A job for each stretch of cells.
struct CountTissues {
    static constexpr int stretch = 128;

    Body body;
    int* counts;

    LOCKSTEP_HOST_DEVICE void operator()(std::int64_t job) const {
        const int end = int(maths::min<std::int64_t>(body.grid.cells(), (job + 1) * stretch));
        for (int first = int(job * stretch), cell = first + 1; cell <= end; ++cell) {
            if (cell == end || body.tissues[cell] != body.tissues[first]) {
                if (body.tissues[first] != 0) {
                    fetch_add(counts[body.tissues[first]], cell - first);
                }
                first = cell;
            }
        }
    }
};

} // namespace lockstep::heart
