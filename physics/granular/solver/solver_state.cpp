// What a checkpoint holds of the solver: the grains and their contacts in the order of the ids, which no sort changes.
#include "engine/compute/cpu.hpp"
#include "engine/compute/reals.hpp"
#include "engine/model/array_archive.hpp"
#include "physics/granular/solver/grains_by_id.hpp"

#include <cstring>

namespace lockstep::granular {
namespace {

/// Saves structs of numbers, of all grains, a part at a time. Those of a grain are numbered from `start(rank)` to below
/// `start(rank + 1)`, and `item(rank, place)` gives them.
template <class Number, class Start, class Item>
void save_by_grain(Archive& archive, const std::string& name, const Cpu& cpu, std::size_t grains, const Start& start,
                   const Item& item) {
    using T = decltype(item(0, 0));
    constexpr std::size_t each = numbers_in<Number, T>;
    constexpr std::size_t grains_in_part = Archive::part_length / 16;
    std::vector<Number> part;
    for (std::size_t first = 0; first < std::max<std::size_t>(grains, 1); first += grains_in_part) {
        const std::size_t end = std::min(first + grains_in_part, grains);
        if (start(end) == 0 && end < grains) {
            continue; // only one part may start the array
        }
        part.resize((start(end) - start(first)) * each);
        cpu.for_each_job(std::int64_t(end - first), [&](std::size_t offset) {
            const std::size_t rank = first + offset;
            for (std::size_t number = start(rank); number < start(rank + 1); ++number) {
                const T own = item(rank, int(number - start(rank)));
                std::memcpy(&part[(number - start(first)) * each], &own, sizeof(T));
            }
        });
        archive.save_part(name, start(grains) * each, start(first) * each, std::span<const Number>(part));
    }
}

constexpr const char* ids_name = "grains/id";
constexpr const char* groups_name = "grains/group";
constexpr const char* spheres_name = "grains/centre_radius_velocity_spin";
constexpr const char* lengths_name = "contacts/count";
constexpr const char* partners_name = "contacts/partner";
constexpr const char* springs_name = "contacts/sliding_rolling_radius";

std::vector<GrainState> restored_grains(Archive& archive, int next_id, std::size_t group_count) {
    std::vector<int> ids;
    std::vector<int> groups;
    std::vector<Sphere> spheres;
    archive.array(ids_name, ids);
    archive.array(groups_name, groups, ids.size());
    archive.structs<double>(spheres_name, spheres, ids.size());
    std::vector<GrainState> grains;
    for (int index = 0; index < std::ssize(ids); ++index) {
        if (ids[index] < 0 || ids[index] >= next_id || std::size_t(groups[index]) >= group_count) {
            archive.refuse("a grain has an id or a group that the run does not");
        }
        grains.push_back({spheres[index], ids[index], groups[index], index});
    }
    return grains;
}

} // namespace

template <class Real>
void Solver::save_grains(Archive& archive) const {
    const GrainsById<Real> grains(*stepper_, scene_, next_id_);
    const Cpu cpu = Cpu::for_pass(grains.size(), setup_.run.threads);
    const auto save_each = [&]<class Number>(Number, const char* name, const auto& value) {
        save_by_grain<Number>(archive, name, cpu, grains.size(), std::identity(),
                              [&](std::size_t rank, int /*place*/) { return value(rank); });
    };
    save_each(int(), ids_name, [&](std::size_t rank) { return grains[rank].id; });
    save_each(int(), groups_name, [&](std::size_t rank) { return grains[rank].group; });
    save_each(double(), spheres_name, [&](std::size_t rank) { return grains[rank].sphere; });

    const auto rows = stepper_->view(scene_.near.rows, scene_.near.count);
    const auto lengths = stepper_->view(scene_.copies[0].history_lengths, scene_.near.count);
    const auto histories = stepper_->view(scene_.copies[0].histories<Real>(), entries_);
    save_each(int(), lengths_name, [&](std::size_t rank) { return lengths[grains.index(rank)]; });
    std::vector<std::size_t> starts(grains.size() + 1);
    for (std::size_t rank = 0; rank < grains.size(); ++rank) {
        starts[rank + 1] = starts[rank] + lengths[grains.index(rank)];
    }
    const auto start = [&](std::size_t rank) { return starts[rank]; };
    const auto history = [&](std::size_t rank, int place) { return histories[rows[grains.index(rank)].first + place]; };
    save_by_grain<int>(archive, partners_name, cpu, grains.size(), start,
                       [&](std::size_t rank, int place) { return int(history(rank, place).partner); });
    save_by_grain<Real>(archive, springs_name, cpu, grains.size(), start,
                        [&](std::size_t rank, int place) { return history(rank, place).springs; });
}

template <class Real>
void Solver::restore_grains(Archive& archive) {
    scene_.near.count = 0;
    append(restored_grains(archive, next_id_, setup_.groups.size()));

    std::vector<int> lengths;
    archive.array(lengths_name, lengths, scene_.near.count);
    std::vector<Row> rows;
    std::size_t total = 0;
    for (const int length : lengths) {
        rows.push_back({int(total)});
        total += std::uint32_t(length);
    }
    std::vector<int> partners;
    std::vector<Springs<Real>> springs;
    archive.array(partners_name, partners, total);
    archive.structs<Real>(springs_name, springs, total);
    std::vector<History<Real>> histories(total);
    for (std::size_t entry = 0; entry < total; ++entry) {
        histories[entry] = {springs[entry], partners[entry]};
    }
    copies_[0].histories.put(std::as_bytes(std::span(histories)));
    copies_[0].lengths.put(lengths);
    stepper_->upload(scene_.near.rows, std::span<const Row>(rows));
    point_to_copies();
    search();
}

void Solver::state_of_walls(Archive& archive) {
    std::vector<Wall> walls = lists_.walls();
    std::vector<WallState> states(setup_.walls.size());
    std::transform(walls.begin(), walls.begin() + std::ssize(states), states.begin(),
                   [](const Wall& wall) { return wall.state; });
    archive.structs<double>("walls/state", states, setup_.walls.size());
    for (std::size_t index = 0; index < states.size(); ++index) {
        walls[index].state = states[index];
        walls[index].pose_shape();
    }
    lists_.put_walls(walls);
}

/// Those that only warn.
void Solver::state_of_alarms(Archive& archive) {
    const auto word = [&](const char* name, std::uint64_t& alarm) {
        auto number = std::int64_t(alarm);
        archive.number(name, number);
        alarm = std::uint64_t(number);
    };
    word("grains/deepest", alarms_.deepest);
    if (!setup_.solids.empty()) {
        word("solids/too_light", alarms_.too_light);
    }
    stepper_->upload(scene_.alarms, std::span<const Alarms>(&alarms_, 1));
}

void Solver::state(Archive& archive) {
    archive.number("grains/next_id", next_id_);
    archive.number("grains/first_new", scene_.step_batch.first_new);
    archive.number("grains/last_step", scene_.step_batch.last_step);
    archive.number("grains/steps", scene_.step_batch.first_step);
    const ArrayArchive arrays(archive, *stepper_, precision_);
    arrays.doubles("grains/watches", scene_.watches, setup_.groups.size());
    arrays.array("walls/load_totals", reinterpret_cast<std::int64_t*>(scene_.load_totals),
                 scene_.end_of_totals * sizeof(LoadSum) / sizeof(std::int64_t));
    state_of_alarms(archive);
    state_of_walls(archive);
    if (!setup_.solids.empty()) {
        solids_.state(archive, arrays);
    }

    with_real(precision_, [&]<class Real>(Real) {
        archive.is_restoring() ? restore_grains<Real>(archive) : save_grains<Real>(archive);
    });
}

} // namespace lockstep::granular
