#include "physics/granular/solver/solver.hpp"

#include "engine/compute/failure.hpp"
#include "engine/compute/reals.hpp"
#include "physics/granular/solver/grains_by_id.hpp"

#include <fmt/core.h>

namespace lockstep::granular {
namespace {

constexpr int longest_stint = 4096;

Drive drive_of(const Named<WallSettings>& wall, double time, double step) {
    const std::string path = "model.walls." + wall.name;
    return {finite_value(wall.value.velocity, time + step / 2, path, "velocity"),
            finite_value(wall.value.spin, time + step / 2, path, "spin"),
            finite_value(wall.value.surface_velocity, time + step / 2, path, "surface_velocity"),
            finite_value(wall.value.force, time, path, "force")};
}

bool has_signals(const Settings& settings) {
    return varies(settings.gravity) || std::any_of(settings.walls.begin(), settings.walls.end(), [](const auto& wall) {
               const WallSettings& own = wall.value;
               return varies(own.velocity) || varies(own.spin) || varies(own.surface_velocity) || varies(own.force);
           });
}

void start_wall(Wall& wall, const Drive& drive) {
    WallState& state = wall.state;
    state.velocity = drive.velocity;
    state.spin = drive.spin;
    state.surface_velocity = drive.surface_velocity;
    state.angular_momentum = angular_momentum_of(wall.shape, state.pose.rotation, drive.spin);
    state.last_step = 0;
}

template <class Real>
Law<Real> in_precision(const Law<double>& law) {
    return {Real(law.normal_modulus), Real(law.shear_modulus),    Real(law.normal_damping), Real(law.shear_damping),
            Real(law.friction),       Real(law.rolling_friction), Real(law.adhesion),       Real(law.energy_density)};
}

} // namespace

Solver::Solver(const Setup& setup, const Execution& execution)
    : setup_(setup), precision_(execution.precision), stepper_(stepper_for(execution)),
      lists_(*stepper_, scene_.near, setup.space, setup.meshes, skin_share),
      solids_(setup, *stepper_, precision_, lists_, scene_) {
    std::vector<Kind> kinds;
    kinds.reserve(setup.groups.size());
    for (const Group& group : setup.groups) {
        kinds.push_back(group.kind);
    }
    scene_.kinds = array_of<Kind>(*stepper_, kinds);
    scene_.material_count = int(setup.settings.materials.size());
    scene_.removes_outside = setup.settings.domain.removes_outside;
    scene_.watches = stepper_->allocate<Watch>(setup.groups.size());
    scene_.rigid_walls = int(setup.walls.size());
    scene_.end_of_totals = solids_.arrays().end_of_totals();
    scene_.load_sums =
        stepper_->allocate<LoadSum>(std::size_t(solids_.arrays().end_of_sums()) * stepper_->most_load_sums());
    scene_.load_totals = stepper_->allocate<LoadSum>(scene_.end_of_totals);
    scene_.load_units = setup.load_units;
    scene_.alarms = stepper_->allocate<Alarms>(1);
    scene_.step_batch.stride = has_signals(setup.settings) || solids_.has_signals() ? 1 : 0;
    lists_.put_walls(walls_and_surfaces(setup));
}

void Solver::enter(const Stage& stage, double step, double time) {
    with_real(precision_, [&]<class Real>(Real) {
        std::vector<Law<Real>> laws(stage.laws.size());
        std::transform(stage.laws.begin(), stage.laws.end(), laws.begin(), in_precision<Real>);
        scene_.law_array = laws_.put(std::as_bytes(std::span(laws)));
    });
    scene_.resists_rolling = std::any_of(stage.laws.begin(), stage.laws.end(),
                                         [](const Law<double>& law) { return law.rolling_friction > 0; });
    scene_.step_batch.step = step;
    std::vector<Wall> walls = lists_.walls();
    scene_.walls_move = false;
    for (std::size_t index = setup_.walls.size(); index < walls.size(); ++index) {
        walls[index].is_present = stage.has_solid[index - setup_.walls.size()];
    }
    for (std::size_t index = 0; index < setup_.walls.size(); ++index) {
        const WallSettings& settings = setup_.settings.walls[index].value;
        scene_.walls_move |= stage.has_wall[index] && (settings.moves() || varies(settings.surface_velocity));
        if (stage.has_wall[index] && !walls[index].is_present) {
            start_wall(walls[index], drive_of(setup_.settings.walls[index], time, 0));
        }
        walls[index].is_present = stage.has_wall[index];
    }
    has_wall_ = stage.has_wall;
    are_drives_current_ = false;
    lists_.put_walls(walls);
    solids_.enter(stage, time);
    search();
}

void Solver::add(const std::vector<Sphere>& spheres, int group) {
    if (std::ssize(spheres) > most_grains - next_id_) {
        throw RunFailure(fmt::format("the limit is {} grains in a run, with those that have left", most_grains));
    }
    std::vector<GrainState> grains;
    grains.reserve(spheres.size());
    for (const Sphere& sphere : spheres) {
        grains.push_back({sphere, next_id_++, group});
    }
    append(grains);
    search();
}

void Solver::append(const std::vector<GrainState>& grains) {
    const auto kept = std::size_t(scene_.near.count);
    std::vector<Place> places;
    places.reserve(grains.size());
    with_real(precision_, [&]<class Real>(Real) {
        std::vector<Motion<Real>> motions;
        motions.reserve(grains.size());
        for (const auto& [sphere, id, group, index] : grains) {
            places.push_back({sphere.centre, sphere.radius});
            motions.push_back({sphere.velocity.template as<Real>(), sphere.spin.template as<Real>(), id, group});
        }
        copies_[0].motions.put(std::as_bytes(std::span(motions)), kept * sizeof(Motion<Real>));
        copies_[1].motions.reserve((kept + grains.size()) * sizeof(Motion<Real>));
    });
    copies_[0].places.put(places, kept);
    copies_[0].lengths.put(std::vector<int>(grains.size()), kept);
    copies_[1].places.reserve(kept + grains.size());
    copies_[1].lengths.reserve(kept + grains.size());
    lists_.add(places);
    point_to_copies();
}

void Solver::remove(int group) {
    std::vector<Place> places = download(*stepper_, scene_.copies[0].places, scene_.near.count);
    for (const GrainState& grain : grains()) {
        if (grain.group == group) {
            places[grain.index].centre.x = maths::not_a_number;
        }
    }
    copies_[0].places.put(places);
    search();
}

void Solver::lower(int wall, double drop) {
    if (wall < scene_.rigid_walls) {
        std::vector<Wall> walls = lists_.walls();
        walls[wall].state.pose.centre.z -= drop;
        walls[wall].pose_shape();
        lists_.put_walls(walls);
    } else {
        solids_.lower(wall - scene_.rigid_walls, drop);
    }
    search();
}

void Solver::point_to_copies() {
    for (std::size_t copy = 0; copy < 2; ++copy) {
        const Copy& own = copies_.at(copy);
        scene_.copies.at(copy) = {own.places.get(), own.motions.get(), own.histories.get(), own.lengths.get()};
    }
}

void Solver::swap_copies() {
    copies_[0].places.swap(copies_[1].places);
    copies_[0].motions.swap(copies_[1].motions);
    copies_[0].histories.swap(copies_[1].histories);
    copies_[0].lengths.swap(copies_[1].lengths);
    point_to_copies();
}

void Solver::search() {
    solids_.prepare_search();
    const int count = scene_.near.count;
    const std::size_t history_bytes = with_real(precision_, []<class Real>(Real) { return sizeof(History<Real>); });
    SortGrains sorting{scene_.copies, lists_.sort(scene_.copies[0].places), scene_.near.rows, ids_.reserve(count),
                       history_starts_.reserve(count)};
    stepper_->run(sorting, count);
    entries_ = lists_.build(scene_.copies[1].places, sorting.ids, scene_.copies[1].history_lengths);
    sorting.copies[1].history_array = copies_[1].histories.reserve(entries_ * history_bytes);
    stepper_->run(SortHistories{sorting}, scene_.near.count);
    copies_[0].histories.reserve(entries_ * history_bytes);
    swap_copies();
    scene_.sums_per_wall = stepper_->load_sums_for(scene_.near.count + scene_.bodies.node_count);
    ++searches_;
    steps_between_searches_ = std::exchange(steps_since_search_, 0);
}

/// The host works the formulas out, so that every back end has the same values.
void Solver::put_drives(double origin, std::int64_t done, int count) {
    std::vector<Point> gravities;
    std::vector<Drive> drives;
    const int rows = scene_.step_batch.stride > 0 ? count : 1;
    for (int row = 0; row < rows; ++row) {
        const double time = origin + double(done + row) * scene_.step_batch.step;
        gravities.push_back(finite_value(setup_.settings.gravity, time, "model", "gravity"));
        for (std::size_t wall = 0; wall < has_wall_.size(); ++wall) {
            drives.push_back(has_wall_[wall] ? drive_of(setup_.settings.walls[wall], time, scene_.step_batch.step)
                                             : Drive());
        }
    }
    scene_.step_batch.gravities = gravities_.put(gravities);
    scene_.step_batch.drives = drives_.put(drives);
    solids_.put_signals(origin, done, rows);
    are_drives_current_ = scene_.step_batch.stride == 0;
}

/// Steps that are launched past a call for the host idle, so a batch is not much longer than the last between searches.
int Solver::run_stint(int count) {
    const int likely = std::max(steps_between_searches_ - steps_since_search_, steps_since_search_);
    const int launched = std::min(count, likely + likely / 4 + 4);
    stepper_->take_steps(scene_, launched);
    alarms_ = stepper_->view(scene_.alarms, 1)[0];
    const int taken = std::min(Alarms::id_in(alarms_.stop), launched);
    if (taken % 2 == 1) {
        swap_copies();
    }
    StepBatch& step_batch = scene_.step_batch;
    step_batch.first_step += taken;
    step_batch.last_step = step_batch.step;
    step_batch.first_new = next_id_;
    step_batch.gravities += std::ptrdiff_t(taken) * step_batch.stride;
    step_batch.drives += std::ptrdiff_t(taken) * step_batch.stride * scene_.rigid_walls;
    scene_.bodies.signals += std::ptrdiff_t(taken) * scene_.bodies.signal_stride;
    grain_steps_ += double(taken) * scene_.near.count;
    steps_since_search_ = std::min(steps_since_search_ + taken, longest_stint);
    return taken;
}

std::int64_t Solver::take_steps(double origin, std::int64_t done, std::int64_t count) {
    const int steps = int(std::min<std::int64_t>(count, longest_stint));
    if (!are_drives_current_) {
        put_drives(origin, done, steps);
    }
    int taken = 0;
    while (taken < steps) {
        taken += run_stint(steps - taken);
        if (alarms_.ends_run()) {
            break;
        }
        if (std::exchange(alarms_.stop, 0) != 0) {
            stepper_->upload(scene_.alarms, std::span<const Alarms>(&alarms_, 1));
            search();
        }
    }
    solids_.pose_surfaces();
    return taken;
}

Surroundings Solver::surroundings() const {
    Surroundings found{lists_.walls(), {}};
    for (const GrainState& grain : grains()) {
        found.grains.push_back({grain.sphere.centre, grain.sphere.radius});
    }
    if (scene_.bodies.are_present) {
        solids_.refit_trees();
        found.deformed = {download(*stepper_, lists_.triangles(), setup_.meshes.triangles.size()),
                          download(*stepper_, lists_.nodes(), setup_.meshes.nodes.size())};
    }
    return found;
}

std::vector<GrainState> Solver::grains() const {
    return with_real(precision_, [&]<class Real>(Real) {
        const GrainsById<Real> view(*stepper_, scene_, next_id_);
        std::vector<GrainState> grains(view.size());
        for (std::size_t rank = 0; rank < grains.size(); ++rank) {
            grains[rank] = view[rank];
        }
        return grains;
    });
}

std::vector<WallLoad> Solver::take_loads() {
    std::vector<LoadSum> totals = download(*stepper_, scene_.load_totals, scene_.end_of_totals);
    std::vector<WallLoad> loads(totals.size());
    std::transform(totals.begin(), totals.end(), loads.begin(),
                   [&](LoadSum& total) { return std::exchange(total, {}).value(scene_.load_units); });
    stepper_->upload(scene_.load_totals, std::span<const LoadSum>(totals));
    return loads;
}

std::vector<Watch> Solver::take_watches() {
    std::vector<Watch> taken = watches();
    std::vector<Watch> cleared = taken;
    for (Watch& watch : cleared) {
        watch.force_sum = {};
    }
    stepper_->upload(scene_.watches, std::span<const Watch>(cleared));
    return taken;
}

} // namespace lockstep::granular
