#include "physics/granular/solver/lists.hpp"

#include "engine/compute/failure.hpp"

#include <fmt/core.h>

namespace lockstep::granular {
namespace {

Level level_for(const Space& space, double largest_radius, double skin) {
    const double side = 2 * largest_radius + skin;
    Level level{largest_radius, {}, {1 / side, 1 / side, 1 / side}, {}};
    for (int axis = 0; axis < 3; ++axis) {
        if (space.is_periodic(axis)) {
            level.origin[axis] = space.bounds.low[axis];
            level.cells[axis] = int(maths::clamp(space.period[axis] / side, 1.0, 1e8));
            level.cells_per_metre[axis] = level.cells[axis] / space.period[axis];
        }
    }
    return level;
}

} // namespace

std::unique_ptr<Stepper> stepper_for(const Execution& execution) {
    return lockstep::stepper_for(execution, cpu_stepper, LOCKSTEP_IF_CUDA(cuda_stepper));
}

Lists::Lists(Stepper& stepper, Neighbourhood& near, const Space& space, const Meshes& meshes, double skin)
    : stepper_(stepper), near_(near), skin_share_(skin) {
    near_.space = space;
    near_.triangles = triangles_.put(meshes.triangles);
    near_.nodes = nodes_.put(meshes.nodes);
    near_.skin = maths::infinity;
    search_.tally = tally_.reserve(1);
}

void Lists::put_walls(const std::vector<Wall>& walls) {
    near_.walls = walls_.put(walls);
    near_.wall_count = int(walls.size());
}

std::vector<Wall> Lists::walls() const {
    return download(stepper_, near_.walls, near_.wall_count);
}

void Lists::add(std::span<const Place> places) {
    constexpr int finer_bits = 49;
    for (const Place& place : places) {
        double& largest = largest_in_class_[std::bit_cast<std::uint64_t>(place.radius) >> finer_bits];
        largest = std::max(largest, place.radius);
        least_radius_ = std::min(least_radius_, place.radius);
        sum_of_radii_ += place.radius;
    }
    added_ += double(places.size());
    near_.rows = rows_.reserve(near_.count + places.size(), near_.count);
    near_.count += int(places.size());
    const double usual_radius = 0.6 * sum_of_radii_ / std::max(added_, 1.0); // a few fine grains need not set the skin
    near_.skin = skin_share_ * std::clamp(usual_radius, least_radius_, 3 * least_radius_);
    set_levels();
}

void Lists::set_levels() {
    auto& [levels, count] = search_.levels;
    count = 0;
    for (auto size = largest_in_class_.rbegin(); size != largest_in_class_.rend() && count < most_levels; ++size) {
        if (count == 0 || 2 * size->second <= levels[count - 1].largest_radius) {
            levels[count++] = level_for(near_.space, size->second, near_.skin);
        }
    }
}

const std::uint64_t* Lists::sort(const Place* places) {
    const auto count = std::size_t(near_.count);
    const auto bits =
        int(std::bit_width(std::max<std::size_t>({count + count / 2, 127, std::size_t(near_.wall_count)})));
    near_.listed = listed_.reserve(count);
    search_.near = near_;
    search_.places = places;
    search_.keys = keys_.reserve(count);
    search_.found = found_.reserve((count + rows_in_block) * usual_neighbours);
    search_.cursors = cursors_.reserve(count);
    search_.table = {cells_.reserve(std::size_t(1) << bits), bits};
    stepper_.run(StartSearch{search_}, std::int64_t(1) << bits);
    stepper_.sort(search_.keys, count, 32, 64);
    return search_.keys;
}

std::size_t Lists::build(const Place* places, const int* ids, const int* least_room) {
    search_.places = places;
    search_.ids = ids;
    search_.least_room = least_room;
    stepper_.run(ListCells{search_}, near_.count);
    stepper_.run(CountNeighbours{search_}, near_.count);
    stepper_.run(CountWalls{search_}, near_.count);
    stepper_.run(AllotRows{search_}, maths::parts_to_cover(near_.count, rows_in_block));
    const SearchTally tally = stepper_.view(search_.tally, 1)[0];
    if (const std::int64_t entries = std::max(tally.entries, tally.faces); entries > std::numeric_limits<int>::max()) {
        throw RunFailure(fmt::format("the lists of neighbours need {} entries and {:.0f} GB, and the limit is 2^31 "
                                     "entries; use fewer grains, or a coarser mesh",
                                     entries, 68e-9 * double(tally.entries) + 16e-9 * double(tally.faces)));
    }
    near_.count -= tally.gone;
    near_.neighbours = neighbours_.reserve(tally.entries + rows_overrun);
    near_.faces = faces_.reserve(tally.faces);
    search_.near = near_;
    stepper_.run(FillRows{search_}, near_.count);
    stepper_.run(SortRows{search_}, near_.count);
    stepper_.run(FillFaces{search_}, tally.faces > 0 ? near_.count : 0);
    return tally.entries;
}

} // namespace lockstep::granular
