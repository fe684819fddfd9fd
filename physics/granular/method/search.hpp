#pragma once

#include "physics/granular/method/cells.hpp"
#include "physics/granular/method/wall_touch.hpp"

/// The search for neighbours, as jobs that either back end runs over a range of indices.
namespace lockstep::granular {

inline constexpr int usual_neighbours = 16; ///< a grain with more is searched for twice
inline constexpr int rows_in_block = 32;

struct SearchTally {
    std::int64_t entries = 0;
    std::int64_t faces = 0;
    int gone = 0;
    std::array<GrainRange, most_levels> levels{};
};

struct Search {
    Neighbourhood near;
    Levels levels;
    CellTable table;
    const Place* places = nullptr;
    const int* ids = nullptr;
    const int* least_room = nullptr; ///< for each row's history; or none
    std::uint64_t* keys = nullptr;   ///< a cell's code, above the grain's index before the sort
    int* found = nullptr;            ///< the usual neighbours, by blocks of rows
    int* cursors = nullptr;          ///< of each row: first its smaller neighbours, and then its next free place
    SearchTally* tally = nullptr;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE std::uint32_t code_at(int grain) const { return keys[grain] >> 32; }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE int& found_at(int grain, int number) const {
        const std::int64_t block = grain / rows_in_block;
        return found[(block * usual_neighbours + number) * rows_in_block + grain % rows_in_block];
    }

    /// Grains before this one are of coarser levels.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE int start_of_level(int grain) const {
        return tally->levels[code_at(grain) >> cell_bits].first;
    }

    /// Of its own level and the coarser ones, in which it has few cells to look. Smaller grains find it. A neighbour
    /// may come twice, where two cells share a code.
    template <class Visit>
    LOCKSTEP_HOST_DEVICE void for_each_neighbour(int grain, const Visit& visit) const {
        const Place own = places[grain];
        const auto sift = [&](GrainRange grains) {
            for (int other = grains.first; other < grains.end; ++other) {
                const Point offset = near.space.nearest(own.centre - places[other].centre);
                const double reach = own.radius + near.skin + places[other].radius;
                visit(other, (dot(offset, offset) < reach * reach) & (other != grain));
            }
        };
        for (int level = 0; level <= int(code_at(grain) >> cell_bits); ++level) {
            for_each_cell(level, near.space.wrapped(own.centre), own.radius + near.skin, sift);
        }
    }

    /// Calls `visit(wall, face)`.
    template <class Visit>
    LOCKSTEP_HOST_DEVICE void for_each_face(const Place& place, const Visit& visit) const {
        for (int index = 0; index < near.wall_count; ++index) {
            const Wall& wall = near.walls[index];
            if (!wall.is_present || wall.shape.type != WallType::mesh) {
                continue;
            }
            const double reach = place.radius + (wall.shape.is_solid ? 1 + further_skins_of_solid : 1) * near.skin;
            const std::array<CellRange, 3> laps = laps_to_meet(wall, place.centre, reach);
            for (int z = laps[2].first; z <= laps[2].last; ++z) {
                for (int y = laps[1].first; y <= laps[1].last; ++y) {
                    for (int x = laps[0].first; x <= laps[0].last; ++x) {
                        const Point centre = wall.state.pose.to_own(near.space.image(place.centre, {x, y, z}));
                        for_each_triangle(wall.shape.first_node, centre, reach, [&](int triangle) {
                            visit(index, Face{triangle, {x, y, z}});
                        });
                    }
                }
            }
        }
    }

private:
    /// Where a level has fewer grains than there are cells to look in, it is sifted whole.
    template <class Sift>
    LOCKSTEP_HOST_DEVICE void for_each_cell(int number, const Point& centre, double own_reach, const Sift& sift) const {
        const Level& level = levels.levels[number];
        const double reach = own_reach + level.largest_radius;
        const CellRange xs = level.range(centre, reach, 0);
        const CellRange ys = level.range(centre, reach, 1);
        const CellRange zs = level.range(centre, reach, 2);
        const GrainRange all = tally->levels[number];
        if (all.end - all.first <=
            (xs.last - xs.first + 1.0) * (ys.last - ys.first + 1.0) * (zs.last - zs.first + 1.0)) {
            sift(all);
            return;
        }
        for (int z = zs.first; z <= zs.last; ++z) {
            for (int y = ys.first; y <= ys.last; ++y) {
                const std::uint32_t of_row = level.code_along(z, 2) + level.code_along(y, 1);
                for (int x = xs.first; x <= xs.last; ++x) {
                    sift(table.find(cell_code(number, of_row + level.code_along(x, 0))));
                }
            }
        }
    }

    /// The images of a centre that come within reach of a mesh's box.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE std::array<CellRange, 3> laps_to_meet(const Wall& wall, const Point& centre,
                                                                             double reach) const {
        std::array<CellRange, 3> laps;
        const Box& own = near.nodes[wall.shape.first_node].box;
        for (int axis = 0; axis < 3; ++axis) {
            if (near.space.is_periodic(axis)) {
                Point along;
                along[axis] = 1;
                along = wall.state.pose.rotation.inverse()(along);
                const double middle = wall.state.pose.centre[axis] + dot(along, own.middle());
                const double half =
                    dot({maths::abs(along.x), maths::abs(along.y), maths::abs(along.z)}, own.sides()) / 2;
                const double low = maths::max(middle - half, wall.shape.met_from.low[axis]) - reach;
                const double high = maths::min(middle + half, wall.shape.met_from.high[axis]) + reach;
                laps[axis] = {-int(maths::floor((high - centre[axis]) * near.space.per_period[axis])),
                              int(maths::floor((centre[axis] - low) * near.space.per_period[axis]))};
            }
        }
        return laps;
    }

    template <class Visit>
    LOCKSTEP_HOST_DEVICE void for_each_triangle(int root, const Point& centre, double reach, const Visit& visit) const {
        for (int index = root; index < near.nodes[root].next;) {
            const BoxNode& node = near.nodes[index];
            const bool is_near = node.box.holds(centre, reach);
            for (int triangle = node.first_triangle; is_near && triangle < node.end_triangle; ++triangle) {
                const Point shortest = near.triangles[triangle].shortest_to(centre, reach);
                if (dot(shortest, shortest) < reach * reach) {
                    visit(triangle);
                }
            }
            index = is_near ? index + 1 : node.next;
        }
    }
};

/// Over the places of the table, which are more than the grains and the walls.
struct StartSearch : Search {
    LOCKSTEP_HOST_DEVICE void operator()(std::int64_t index) const {
        table.cells[index] = {};
        if (index == 0) {
            *tally = {};
        }
        if (index < near.wall_count) {
            near.walls[index].listed = near.walls[index].state.pose;
        }
        if (index < near.count) {
            const Place place = places[index];
            const std::uint64_t code =
                place.is_gone() ? code_of_gone : levels.code_of(near.space.wrapped(place.centre), place.radius);
            keys[index] = code << 32 | std::uint64_t(index);
        }
    }
};

/// Over the grains, once they are sorted. So are the next ones.
struct ListCells : Search {
    LOCKSTEP_HOST_DEVICE void operator()(int grain) const {
        const std::uint32_t code = code_at(grain);
        cursors[grain] = 0;
        if (grain > 0 && code_at(grain - 1) == code) {
            return;
        }
        if (code == code_of_gone) {
            tally->gone = near.count - grain;
            return;
        }
        int end = grain + 1;
        while (end < near.count && code_at(end) == code) {
            ++end;
        }
        table.insert(code, {grain, end});
        const std::uint32_t level = code >> cell_bits;
        if (grain == 0 || code_at(grain - 1) >> cell_bits != level) {
            tally->levels[level].first = grain;
        }
        if (end == near.count || code_at(end) >> cell_bits != level) {
            tally->levels[level].end = end;
        }
    }
};

/// This and the next leave in `Row::first` the room for all contacts that a grain can have until the next search.
struct CountNeighbours : Search {
    LOCKSTEP_HOST_DEVICE void operator()(int grain) const {
        int count = 0;
        if (!places[grain].is_gone()) {
            const int coarser = start_of_level(grain);
            for_each_neighbour(grain, [&](int other, bool is_near) {
                if (keeps_candidate(is_near) && count < usual_neighbours) {
                    found_at(grain, count) = other;
                }
                if (other < coarser && is_near) {
                    fetch_add(cursors[other], 1);
                }
                count += int(is_near);
            });
        }
        near.rows[grain] = {count, count};
        near.listed[grain] = places[grain].centre;
    }

private:
    /// On the CPU, to store one that will be overwritten is cheaper than a branch.
    static LOCKSTEP_HOST_DEVICE bool keeps_candidate([[maybe_unused]] bool is_near) {
#ifdef __CUDA_ARCH__
        return is_near;
#else
        return true;
#endif
    }
};

struct CountWalls : Search {
    LOCKSTEP_HOST_DEVICE void operator()(int grain) const {
        const Place place = places[grain];
        if (place.is_gone()) {
            return;
        }
        Row row = near.rows[grain];
        row.first += cursors[grain] + endless_walls_near(place);
        cursors[grain] = row.neighbours;
        int last_wall = -1;
        int of_wall = 0;
        for_each_face(place, [&](int wall, const Face& /*face*/) {
            of_wall = wall == last_wall ? of_wall + 1 : 1;
            last_wall = wall;
            row.first += of_wall <= most_touches ? 2 : 0;
            ++row.faces;
        });
        row.first = maths::max(row.first, least_room != nullptr ? least_room[grain] : 0);
        near.rows[grain] = row;
    }

private:
    [[nodiscard]] LOCKSTEP_HOST_DEVICE int endless_walls_near(const Place& place) const {
        int count = 0;
        for (int index = 0; index < near.wall_count; ++index) {
            if (const Wall& wall = near.walls[index]; wall.is_present && wall.shape.type != WallType::mesh) {
                const double distance = nearest_on_endless(wall, near.space.wrapped(place.centre)).distance;
                count += int(wall.shape.can_approach || maths::abs(distance) < place.radius + near.skin);
            }
        }
        return count;
    }
};

/// Over blocks of rows. No result depends on the order in which they get their room.
struct AllotRows : Search {
    LOCKSTEP_HOST_DEVICE void operator()(int block) const {
        Row* const begin = near.rows + std::ptrdiff_t(block) * rows_in_block;
        Row* const end = near.rows + maths::min((block + 1) * rows_in_block, near.count);
        std::int64_t entry = 0;
        std::int64_t face = 0;
        for (const Row* row = begin; row < end; ++row) {
            entry += row->first;
            face += row->faces;
        }
        entry = fetch_add(tally->entries, entry);
        face = face > 0 ? fetch_add(tally->faces, face) : 0;
        for (Row* row = begin; row < end; ++row) {
            const int room = row->first;
            row->first = int(entry);
            row->first_face = int(face);
            entry += room;
            face += row->faces;
        }
    }
};

struct FillRows : Search {
    LOCKSTEP_HOST_DEVICE void operator()(int grain) const {
        const Row row = near.rows[grain];
        int* const neighbours = near.neighbours + row.first;
        int count = 0;
        if (row.neighbours > usual_neighbours) {
            for_each_neighbour(grain, [&](int other, bool is_near) {
                if (is_near) {
                    neighbours[count++] = other;
                }
            });
        }
        for (; count < row.neighbours; ++count) {
            neighbours[count] = found_at(grain, count);
        }
        const int coarser = start_of_level(grain);
        for (int index = 0; coarser > 0 && index < count; ++index) {
            if (const int other = neighbours[index]; other < coarser) {
                near.neighbours[near.rows[other].first + fetch_add(cursors[other], 1)] = grain;
            }
        }
    }
};

struct SortRows : Search {
    LOCKSTEP_HOST_DEVICE void operator()(int grain) const {
        int* const neighbours = near.neighbours + near.rows[grain].first;
        sort_by_id(neighbours, cursors[grain]);
        near.rows[grain].neighbours = without_repeats(neighbours, cursors[grain]);
    }

private:
    /// Shell's sort, which is plain insertion for a usual row.
    LOCKSTEP_HOST_DEVICE void sort_by_id(int* grains, int count) const {
        int gap = 1;
        while (gap < count / 9) {
            gap = 3 * gap + 1;
        }
        for (; gap > 0; gap /= 3) {
            for (int next = gap; next < count; ++next) {
                const int grain = grains[next];
                const int id = ids[grain];
                int place = next;
                for (; place >= gap && ids[grains[place - gap]] > id; place -= gap) {
                    grains[place] = grains[place - gap];
                }
                grains[place] = grain;
            }
        }
    }

    static LOCKSTEP_HOST_DEVICE int without_repeats(int* grains, int count) {
        int kept = maths::min(count, 1);
        for (int next = 1; next < count; ++next) {
            if (grains[next] != grains[kept - 1]) {
                grains[kept++] = grains[next];
            }
        }
        return kept;
    }
};

struct FillFaces : Search {
    LOCKSTEP_HOST_DEVICE void operator()(int grain) const {
        if (near.rows[grain].faces > 0) {
            Face* next = near.faces + near.rows[grain].first_face;
            for_each_face(places[grain], [&](int /*wall*/, const Face& face) { *next++ = face; });
        }
    }
};

LOCKSTEP_HOST_DEVICE int index_before_sort(std::uint64_t key) {
    return int(key & 0xFFFF'FFFF);
}

} // namespace lockstep::granular
