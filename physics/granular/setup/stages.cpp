#include "engine/scenario/text.hpp"
#include "physics/granular/setup/contact_laws.hpp"

#include <fmt/core.h>
#include <set>

namespace lockstep::granular {
namespace {

using Pair = std::pair<int, int>; ///< of materials, the lower first
using Contacts = std::vector<Named<ContactSettings>>;

constexpr std::size_t most_materials = 256;
constexpr double share_of_rayleigh_time = 0.2; ///< that a step may take

Pair pair_of_materials(int first, int second) {
    return {std::min(first, second), std::max(first, second)};
}

/// Goes through the stages, and keeps what is present and what the contacts have become.
class Planner {
public:
    Planner(Setup& setup, Reading& reading)
        : setup_(setup), settings_(setup.settings), reading_(reading), contacts_(settings_.contacts),
          names_(names_in(settings_.grains)), has_grains_(settings_.grains.size()) {
        for (const auto& wall : settings_.walls) {
            names_.push_back(wall.name);
        }
        for (const auto& solid : settings_.solids) {
            names_.push_back(solid.name);
        }
        is_present_.assign(names_.size(), true);
        was_removed_.assign(names_.size(), false);
    }

    void plan() {
        list_contacts();
        std::for_each(settings_.stages.rbegin(), settings_.stages.rend(), [&](const Named<StageSettings>& stage) {
            for (std::size_t thing = 0; thing < names_.size(); ++thing) { // the first mention tells how it starts
                const auto is_in = [&](const auto& list) {
                    return std::count(list.begin(), list.end(), names_[thing]);
                };
                is_present_[thing] =
                    is_in(stage.value.remove) > 0 || (is_in(stage.value.add) == 0 && is_present_[thing]);
            }
        });
        for (const Named<StageSettings>& stage : settings_.stages) {
            add_stage(stage);
        }
    }

private:
    void list_contacts() {
        for (int index = 0; index < std::ssize(contacts_); ++index) {
            reading_.attempt("model.contacts." + contacts_[index].name + ".between", [&] {
                Pair pair{-1, -1};
                if (const auto& between = contacts_[index].value.between) {
                    const std::vector<std::string> materials = names_in(settings_.materials);
                    pair = pair_of_materials(require_name((*between)[0], materials, "material"),
                                             require_name((*between)[1], materials, "material"));
                }
                if (const auto [earlier, is_new] = contact_of_.emplace(pair, index); !is_new) {
                    throw InputError(fmt::format("the contact {} is between the same materials",
                                                 in_quotes(contacts_[earlier->second].name)));
                }
            });
        }
    }

    void change_presence(const std::vector<std::string>& names, bool adds) {
        for (const std::string& name : names) {
            const auto thing = std::size_t(require_name(name, names_, "wall, solid or group of grains"));
            if (is_present_[thing] == adds) {
                throw InputError(fmt::format("{} is {} already", in_quotes(name), adds ? "present" : "absent"));
            }
            const bool can_return =
                thing < setup_.groups.size() ? setup_.groups[thing].is_stream() : thing < first_solid();
            if (adds && was_removed_[thing] && !can_return) {
                throw InputError(in_quotes(name) + " has been removed, and only a wall or a stream can come back",
                                 "add another");
            }
            is_present_[thing] = adds;
            was_removed_[thing] = !adds;
        }
    }

    [[nodiscard]] std::size_t first_solid() const { return setup_.groups.size() + setup_.walls.size(); }

    [[nodiscard]] Lowering lowering_of(const Named<double>& named, const std::string& path) const {
        const std::vector<std::string> names(names_.begin() + std::ssize(setup_.groups), names_.end());
        const auto wall = std::size_t(require_name(named.name, names, "wall or solid"));
        if (!is_present_[setup_.groups.size() + wall]) {
            throw InputError(in_quotes(named.name) + " is absent in this stage");
        }
        if (std::count(has_grains_.begin(), has_grains_.end(), true) == 0) {
            throw InputError("the stage has no grains to lower it to");
        }
        if (wall < setup_.walls.size() && setup_.walls[wall].shape.type == WallType::cylinder) {
            throw InputError("a cylinder acts from outside the grains, and cannot be lowered to them");
        }
        return {int(wall), named.value, path};
    }

    void add_stage(const Named<StageSettings>& named) {
        const std::string path = "model.stages." + named.name;
        const bool is_last = &named == &settings_.stages.back();
        if (is_last == named.value.duration.has_value()) {
            reading_.error(path + ".duration",
                           is_last ? "the last stage lasts until the run ends" : "this key is missing",
                           is_last ? "remove it, and give time.end" : "each stage but the last needs a duration");
        }
        reading_.attempt(path + ".remove", [&] { change_presence(named.value.remove, false); });
        reading_.attempt(path + ".add", [&] { change_presence(named.value.add, true); });
        for (const ContactChange& change : named.value.set) {
            reading_.attempt(change.path, [&] {
                change.apply(contacts_[require_name(change.contact, names_in(contacts_), "contact")].value);
            });
        }
        Stage stage;
        stage.name = named.name;
        stage.start = setup_.stages.empty() ? 0 : setup_.stages.back().end;
        stage.end = stage.start + named.value.duration.value_or(maths::infinity);
        stage.has_group.assign(is_present_.begin(), is_present_.begin() + std::ssize(setup_.groups));
        stage.has_wall.assign(is_present_.begin() + std::ssize(setup_.groups),
                              is_present_.begin() + int(first_solid()));
        stage.has_solid.assign(is_present_.begin() + int(first_solid()), is_present_.end());
        for (std::size_t group = 0; group < has_grains_.size(); ++group) {
            has_grains_[group] = is_present_[group] || (has_grains_[group] && setup_.groups[group].is_stream());
        }
        for (const Named<double>& lowered : named.value.lower) {
            const std::string key = path + ".lower." + lowered.name;
            reading_.attempt(key, [&] { stage.lowerings.push_back(lowering_of(lowered, key)); });
        }
        if (!reading_.has_errors()) {
            reading_.attempt("model.contacts", [&] { set_stable_step(stage); });
        }
        setup_.stages.push_back(std::move(stage));
    }

    [[nodiscard]] std::set<Pair> pairs_that_meet(const Stage& stage) const {
        std::map<std::pair<int, bool>, int> counts; // by material, and by whether they are fixed
        for (std::size_t index = 0; index < has_grains_.size(); ++index) {
            if (const Group& group = setup_.groups[index]; has_grains_[index]) {
                counts[{group.kind.material, group.kind.is_fixed}] += group.count == 1 ? 1 : 2;
            }
        }
        std::set<Pair> pairs;
        for (const auto& [kind, count] : counts) {
            const auto [material, is_fixed] = kind;
            for (const auto& other : counts) {
                if (!is_fixed && (other.first != kind || count > 1)) {
                    pairs.insert(pair_of_materials(material, other.first.first));
                }
            }
            for (std::size_t wall = 0; wall < setup_.walls.size(); ++wall) {
                if (stage.has_wall[wall] && (!is_fixed || setup_.walls[wall].shape.is_free())) {
                    pairs.insert(pair_of_materials(material, setup_.walls[wall].shape.material));
                }
            }
            for (std::size_t solid = 0; solid < setup_.solids.size(); ++solid) {
                for (const int outer :
                     stage.has_solid[solid] ? setup_.solids[solid].outer_materials : std::set<int>()) {
                    pairs.insert(pair_of_materials(material, outer));
                }
            }
        }
        return pairs;
    }

    [[nodiscard]] const ContactSettings& contact_between(int first, int second) const {
        auto found = contact_of_.find(pair_of_materials(first, second));
        found = found != contact_of_.end() ? found : contact_of_.find({-1, -1});
        if (found == contact_of_.end()) {
            throw InputError(fmt::format("{} and {} can meet, but no contact is between them",
                                         in_quotes(settings_.materials[first].name),
                                         in_quotes(settings_.materials[second].name)),
                             "add one, or one with between: all");
        }
        return contacts_[found->second].value;
    }

    /// Returns the least restitution.
    double set_laws(Stage& stage) const {
        const auto& materials = settings_.materials;
        stage.laws.resize(materials.size() * materials.size());
        double least_restitution = 1;
        for (const auto& [first, second] : pairs_that_meet(stage)) {
            const ContactSettings& contact = contact_between(first, second);
            stage.laws[first * materials.size() + second] = stage.laws[second * materials.size() + first] =
                law_of(materials[first].value, materials[second].value, contact);
            least_restitution = std::min(least_restitution, contact.restitution);
        }
        return least_restitution;
    }

    /// Those of a solid's nodes on the planes. Returns the greatest damping.
    double set_node_laws(Stage& stage, const SolidBody& solid) const {
        stage.node_laws.resize(stage.laws.size());
        double greatest = 0;
        for (const int plane : solid.planes) {
            const int wall = setup_.walls[plane].shape.material;
            for (const int outer : stage.has_wall[plane] ? solid.outer_materials : std::set<int>()) {
                const ContactSettings& contact = contact_between(outer, wall);
                const NodeLaw law{damping_ratio(contact.restitution) * std::sqrt(10.0 / 3), contact.friction};
                stage.node_laws[outer * settings_.materials.size() + wall] = law;
                greatest = std::max(greatest, law.damping);
            }
        }
        return greatest;
    }

    /// A stage with no grains and no solids takes the step that all of them would need.
    void set_stable_step(Stage& stage) const {
        const bool is_empty = std::count(has_grains_.begin(), has_grains_.end(), true) +
                                  std::count(stage.has_solid.begin(), stage.has_solid.end(), true) ==
                              0;
        const double least_restitution = set_laws(stage);
        const double damping = damping_ratio(least_restitution);
        for (std::size_t index = 0; index < setup_.solids.size(); ++index) {
            if (const SolidBody& solid = setup_.solids[index]; stage.has_solid[index] || is_empty) {
                auto [step, limit] = solid.step_limit(is_empty ? 0 : set_node_laws(stage, solid));
                step /= solid.settings->type == SolidSettings::Type::mesh ? setup_.run.refinement
                                                                          : 1; // others are cut finer
                stage.limit = step < stage.stable_step ? limit : stage.limit;
                stage.stable_step = stage.step_of_solids = std::min(stage.stable_step, step);
            }
        }
        for (std::size_t index = 0; index < has_grains_.size(); ++index) {
            const Group& group = setup_.groups[index];
            const double time = rayleigh_time(settings_.materials[group.kind.material].value, group);
            const double step =
                share_of_rayleigh_time * time / (std::sqrt(1 + damping * damping) + damping) / setup_.run.refinement;
            if ((has_grains_[index] || is_empty) && step < stage.stable_step) {
                stage.stable_step = step;
                stage.limit = fmt::format("the Rayleigh time of {} at {} across, and a restitution of {}", group.name,
                                          readable(2 * group.least_radius, units::length), least_restitution);
            }
        }
    }

    Setup& setup_;
    const Settings& settings_;
    Reading& reading_;
    Contacts contacts_;
    std::map<Pair, int> contact_of_; ///< that between all is under -1 and -1
    std::vector<std::string> names_; ///< of the groups, the walls and the solids
    std::vector<bool> is_present_;
    std::vector<bool> was_removed_;
    std::vector<bool> has_grains_;
};

void warn_of_walls_passed(const Setup& setup, Reading& reading) {
    for (std::size_t solid = 0; solid < setup.solids.size(); ++solid) {
        for (int wall = 0; wall < std::ssize(setup.walls); ++wall) {
            const auto has_both = [&](const Stage& stage) { return stage.has_solid[solid] && stage.has_wall[wall]; };
            if (std::ranges::count(setup.solids[solid].planes, wall) == 0 &&
                std::ranges::any_of(setup.stages, has_both)) {
                const bool is_mesh = setup.walls[wall].shape.type == WallType::mesh;
                reading.warn(setup.solids[solid].path(),
                             fmt::format("the wall {} will not act on it, since {}", setup.settings.walls[wall].name,
                                         is_mesh ? "a mesh acts only on grains" : "it starts wholly behind that"));
            }
        }
    }
}

void set_step(const RunSettings& run, Stage& stage, Reading& reading) {
    const double duration = (std::isfinite(stage.end) ? stage.end : run.end.time) - stage.start;
    const bool has_length = std::isfinite(duration) && duration > Span::rounding * stage.start;
    stage.step = run.step.value_or(has_length ? duration / std::ceil(duration / stage.stable_step) : stage.stable_step);
    if (stage.step > 1.25 * stage.step_of_solids) {
        reading.warn("time.step",
                     fmt::format("in the stage {} it is well over the solids' stable step of {}, and their "
                                 "elements may blow up",
                                 stage.name, readable(stage.step_of_solids, units::time)));
    } else if (stage.step > 2 * stage.stable_step) {
        reading.warn("time.step", fmt::format("in the stage {} it is over twice the stable step of {}, which is set by "
                                              "{}; contacts may gain energy",
                                              stage.name, readable(stage.stable_step, units::time), stage.limit));
    }
    if (stage.start * (1 + Span::rounding) >= run.end.time) {
        reading.warn("model.stages." + stage.name, fmt::format("it is not run, since it would start at {}, and "
                                                               "time.end is not later",
                                                               readable(stage.start, units::time)));
    }
}

} // namespace

void set_up_stages(Setup& setup, Reading& reading) {
    if (setup.settings.stages.empty()) {
        reading.error("model.stages", "there is no stage", "remove the key for a run of one stage");
    } else if (setup.settings.materials.size() > most_materials) {
        reading.error("model.materials", fmt::format("the limit is {} materials", most_materials));
    } else if (setup.groups.size() == setup.settings.grains.size()) {
        Planner(setup, reading).plan();
    }
    if (reading.has_errors()) {
        return;
    }
    warn_of_walls_passed(setup, reading);
    for (Stage& stage : setup.stages) {
        set_step(setup.run, stage, reading);
        setup.facts.push_back({"stages." + stage.name,
                               fmt::format("steps of {}; up to {} is stable, by {}", readable(stage.step, units::time),
                                           readable(stage.stable_step, units::time), stage.limit)});
    }
}

} // namespace lockstep::granular
