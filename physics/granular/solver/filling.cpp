#include "physics/granular/solver/filling.hpp"

#include "engine/compute/cpu.hpp"
#include "engine/compute/failure.hpp"
#include "physics/granular/solver/lists.hpp"

#include <fmt/core.h>
#include <numeric>

namespace lockstep::granular {
namespace {

constexpr int most_rounds = 2000;
constexpr double skin_in_filling = 0.5;
constexpr std::size_t least_for_gpu = 5000;

/// New grains, and behind them the others that are near.
class Crowd {
public:
    Crowd(const Setup& setup, const Execution& execution, std::vector<Place> places, int new_count,
          const Surroundings& surroundings)
        : stepper_(places.size() < least_for_gpu ? cpu_stepper(execution.precision, execution.threads)
                                                 : stepper_for(execution)),
          lists_(*stepper_, round_.near, setup.space, surroundings.meshes(setup), skin_in_filling) {
        for (Place& place : places) {
            place.radius *= clearance;
        }
        std::vector<int> ids(places.size());
        std::iota(ids.begin(), ids.end(), 0);
        lists_.put_walls(surroundings.walls);
        lists_.add(places);
        round_.places = {array_of<Place>(*stepper_, places), stepper_->allocate<Place>(places.size())};
        ids_ = {array_of<int>(*stepper_, ids), stepper_->allocate<int>(ids.size())};
        round_.new_count = new_count;
        round_.rounds_caught = stepper_->allocate<int>(new_count);
        round_.crowding = stepper_->allocate<Crowding>(1);
        search();
    }

    /// Returns the greatest overlap over the smaller radius. If there is none, nothing moves.
    double spread(const Placement& placement) {
        const Crowding none;
        stepper_->upload(round_.crowding, std::span(&none, 1));
        round_.placement = placement;
        ++round_.round;
        stepper_->run(round_, round_.near.count);
        const Crowding found = stepper_->view(round_.crowding, 1)[0];
        if (found.deepest != 0) {
            std::swap(round_.places[0], round_.places[1]);
            if (found.has_strayed != 0) {
                search();
            }
        }
        return std::bit_cast<double>(found.deepest);
    }

    void move(std::vector<Sphere>& spheres) const {
        const HostView<Place> places = stepper_->view(round_.places[0], round_.near.count);
        const HostView<int> ids = stepper_->view(ids_[0], round_.near.count);
        for (int index = 0; index < round_.near.count; ++index) {
            if (ids[index] < round_.new_count) {
                spheres[ids[index]].centre = round_.near.space.wrapped(places[index].centre);
            }
        }
    }

private:
    void search() {
        stepper_->run(SortPlaces{lists_.sort(round_.places[0]), round_.places, ids_}, round_.near.count);
        std::swap(round_.places[0], round_.places[1]);
        std::swap(ids_[0], ids_[1]);
        round_.ids = ids_[0];
        lists_.build(round_.places[0], ids_[0], nullptr);
    }

    std::unique_ptr<Stepper> stepper_;
    Spread round_;
    Lists lists_;
    std::array<int*, 2> ids_{};
};

/// With the grains that reach into a box.
std::vector<Place> crowd_of(const Space& space, const std::vector<Sphere>& spheres, const Box& box,
                            const std::vector<Place>& others) {
    std::vector<Place> places;
    places.reserve(spheres.size());
    double largest = 0;
    for (const Sphere& sphere : spheres) {
        places.push_back({sphere.centre, sphere.radius});
        largest = std::max(largest, sphere.radius);
    }
    std::copy_if(others.begin(), others.end(), std::back_inserter(places), [&](const Place& other) {
        const double reach = clearance * other.radius + (clearance - 1) * largest;
        return box.holds(box.middle() + space.nearest(other.centre - box.middle()), reach);
    });
    return places;
}

/// A box has no sides where it spans a period.
Region opened(const Space& space, Region region) {
    for (int axis = region.is_cylinder ? 2 : 0; axis < 3; ++axis) {
        if (space.is_periodic(axis) && region.box.sides()[axis] >= space.period[axis] * (1 - 1e-9)) {
            region.box.low[axis] = -maths::infinity;
            region.box.high[axis] = maths::infinity;
        }
    }
    return region;
}

/// Whether each edge belongs to an even number of its triangles.
bool is_closed(const Meshes& meshes, int wall) {
    std::vector<std::array<double, 6>> edges;
    for (const Triangle& triangle : meshes.triangles) {
        for (int corner = 0; triangle.wall == wall && corner < 3; ++corner) {
            const auto [ax, ay, az] = triangle.corners.at(corner);
            const auto [bx, by, bz] = triangle.corners.at((corner + 1) % 3);
            edges.push_back(std::min(std::array{ax, ay, az, bx, by, bz}, std::array{bx, by, bz, ax, ay, az}));
        }
    }
    std::sort(edges.begin(), edges.end());
    for (std::size_t edge = 0; edge < edges.size(); edge += 2) {
        if (edge + 1 == edges.size() || edges[edge] != edges[edge + 1]) {
            return false;
        }
    }
    return true;
}

std::vector<std::string> doubts_about_walls(const Setup& setup, const std::vector<Sphere>& spheres,
                                            const std::vector<Wall>& walls) {
    std::vector<std::string> doubts;
    for (int index = 0; index < std::ssize(setup.walls); ++index) {
        const Wall& wall = walls[index];
        const bool is_mesh = wall.shape.type == WallType::mesh;
        if (!wall.is_present || (is_mesh && !is_closed(setup.meshes, index))) {
            continue;
        }
        const auto cut_off = std::count_if(spheres.begin(), spheres.end(), [&](const Sphere& sphere) {
            return is_mesh ? crossings_of(setup.meshes.triangles.data(), setup.meshes.nodes.data(),
                                          wall.shape.first_node, wall.state.pose.to_own(sphere.centre))
                                 .is_inside()
                           : nearest_on_endless(wall, sphere.centre).distance <= 0;
        });
        if (cut_off > 0 && cut_off < std::ssize(spheres)) {
            doubts.push_back(fmt::format("the wall {} cuts its region, and {} of its {} grains are {}; choose a region "
                                         "that lies on one side",
                                         setup.settings.walls[index].name, cut_off, spheres.size(),
                                         is_mesh ? "shut inside it" : "behind it, where it does not act"));
        }
    }
    return doubts;
}

} // namespace

Filling fill(const Setup& setup, const Execution& execution, const Group& group, int first, int end,
             const Surroundings& surroundings) {
    const Region region = group.settings->region.region();
    const Placement placement{region, opened(setup.space, region), group.draws.key(), first};
    std::vector<Sphere> spheres(end - first);
    Cpu::for_pass(spheres.size(), execution.threads).for_each_job(end - first, [&](std::int64_t index) {
        const double radius = group.radius(first + int(index));
        spheres[index] = {placement.centre(int(index), radius, 0), radius, group.settings->velocity.value_or(Point()),
                          group.settings->spin.value_or(Point())};
    });
    std::vector<Place> places = crowd_of(setup.space, spheres, region.box, surroundings.grains);
    const std::size_t others = places.size() - spheres.size();
    Crowd crowd(setup, execution, std::move(places), end - first, surroundings);
    for (int round = 0; crowd.spread(placement) > 0; ++round) {
        if (round == most_rounds) {
            double volume = 0;
            for (const Sphere& sphere : spheres) {
                volume += ball_volume(sphere.radius);
            }
            throw RunFailure(fmt::format(
                "{}: its {} new grains are not all apart after {} rounds of pushing. A solid fraction of {:.3g} was "
                "asked{}; up to about 0.5 of the space that walls leave free can be reached, so make the region "
                "larger{}",
                group.path(), end - first, most_rounds, volume / region.volume(),
                others > 0 ? fmt::format(", beside {} grains that are there", others) : "",
                group.is_stream() ? ", or give the grains a velocity that clears it" : ""));
        }
    }
    crowd.move(spheres);
    Filling filling{std::move(spheres), {}};
    if (first == 0) {
        filling.doubts = doubts_about_walls(setup, filling.spheres, surroundings.walls);
    }
    return filling;
}

std::string doubt_about_overlaps(const Setup& setup, const Execution& execution, const Group& group,
                                 const Surroundings& surroundings) {
    constexpr double rounding = 1e-6;
    if (group.settings->type != GrainSettings::Type::file || group.kind.is_fixed) {
        return "";
    }
    Box box;
    for (const Sphere& sphere : group.given) {
        box.take(sphere.centre, sphere.radius);
    }
    Crowd crowd(setup, execution, crowd_of(setup.space, group.given, box, surroundings.grains), group.count,
                surroundings);
    const double deepest = crowd.spread({});
    return deepest <= rounding ? ""
                               : fmt::format("its grains overlap at the start, by up to {:.3g} % of a radius; unless "
                                             "they come from a bed at rest with this stiffness, they will fly apart",
                                             100 * deepest);
}

} // namespace lockstep::granular
