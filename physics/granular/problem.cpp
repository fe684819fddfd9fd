#include "physics/granular/problem.hpp"
#include "physics/granular/analysis/frames.hpp"
#include "physics/granular/outputs.hpp"
#include "physics/granular/simulation.hpp"
#include "physics/granular/solver/filling.hpp"

namespace lockstep::granular {
namespace {

// In bytes, for a grain of a dense bed in single precision.
constexpr double scene_bytes = 950;
constexpr double host_bytes = 900; ///< at a checkpoint
constexpr double checkpoint_bytes = 260;

// The same for an element with its node.
constexpr double element_bytes = 200;
constexpr double host_element_bytes = 500;
constexpr double checkpoint_element_bytes = 60;

class GranularProblem final : public Problem {
public:
    GranularProblem(Node& model, Reading& reading) {
        if (const Node* groups = model.find("grains"); groups != nullptr && groups->children.size() > most_groups) {
            reading.error(*groups, "the limit is " + std::to_string(most_groups) + " groups",
                          "put the grains into a file");
            reading.throw_if_errors();
        }
        reading.attempt(model, [&] { model_keys().read(model, settings_, reading); });
        is_sound_ = reading.is_model_sound();
    }

    [[nodiscard]] Timekeeping timekeeping() const override { return {.samples = 500}; }
    [[nodiscard]] Outputs outputs() const override { return outputs_of(settings_); }

    [[nodiscard]] std::optional<std::string> other_item() const override {
        return settings_.grains.empty() ? std::optional<std::string>("element") : std::nullopt;
    }

    [[nodiscard]] Memory memory(Backend backend, const RunSettings& run) const override {
        const double grains = likely_grains(run) * (run.precision == Precision::float32 ? 1 : 1.7);
        const auto meshes = double(setup_.meshes.triangles.size() * (sizeof(Triangle) + sizeof(BoxNode)));
        Memory memory{grains * host_bytes + meshes, grains * scene_bytes + 2 * meshes, grains * checkpoint_bytes};
        for (const auto& [name, solid] : settings_.solids) {
            const double elements = is_sound_ && element_count(solid) <= most_elements ? element_count(solid) : 0;
            const int reals = 24 + (solid.type == SolidSettings::Type::block ? 0 : constant::count);
            const auto of_reals = double(reals * bytes_of(run.precision));
            memory.host += elements * (host_element_bytes + of_reals);
            memory.device += elements * (element_bytes + of_reals);
            memory.checkpoint += elements * checkpoint_element_bytes;
        }
        return backend == Backend::cpu ? Memory{memory.host + memory.device, 0, memory.checkpoint} : memory;
    }

    void prepare(const RunSettings& run, Reading& reading) override {
        if (!is_sound_) {
            return;
        }
        setup_.run = run;
        set_up_domain(setup_, reading);
        set_up_groups(setup_, reading);
        set_up_walls(setup_, reading);
        set_up_solids(setup_, reading);
        set_up_stages(setup_, reading);
        if (!reading.has_errors()) {
            warn_of_overlaps(reading);
        }
    }

    [[nodiscard]] Effort effort(const RunSettings& /*run*/) const override {
        const Estimate size = estimate();
        double items = other_item() ? 0 : size.items;
        for (const SolidBody& solid : setup_.solids) {
            items += double(solid.mesh.elements.size()) / 2;
        }
        const Pace pace{.core_rate = 5e6, .gpu_rate = 3e9, .gpu_step = setup_.solids.empty() ? 15e-6 : 25e-6};
        return pace.effort(items * size.steps.value_or(0), size.steps.value_or(0));
    }

    [[nodiscard]] Estimate estimate() const override {
        const RunSettings& run = setup_.run;
        double steps = 0;
        for (const Stage& stage : setup_.stages) {
            steps += std::max(0.0, std::min(stage.end, run.end.time) - stage.start) / stage.step;
        }
        steps = std::min(std::round(steps), double(run.end.steps));
        const double step = setup_.stages[0].step;
        const double frames =
            run.frame_every ? std::min(steps, run.end.expected_time(step) / run.frame_every->expected_time(step)) + 1
                            : 0;
        const double grains = std::round(likely_grains(run));
        double elements = 0;
        for (const SolidBody& solid : setup_.solids) {
            elements += double(solid.mesh.elements.size());
        }
        return {.items = other_item() ? elements : grains,
                .step = step,
                .facts = setup_.facts,
                .steps = steps,
                .field_bytes = frames * frame_bytes(setup_, grains)};
    }

    [[nodiscard]] Refinement refinement() const override {
        Refinement refinement{.halves_step = true, .counters = {"step", "stable_step", "elements"}, .scatter_ratio = 1};
        for (const auto& [name, solid] : settings_.solids) {
            if (solid.type == SolidSettings::Type::mesh) {
                refinement.kept.push_back("the solid " + name + " keeps the elements of its file");
            } else {
                refinement.keys.push_back({"model.solids." + name + ".divisions", 2});
            }
        }
        return refinement;
    }

    [[nodiscard]] std::unique_ptr<Simulation> start(const Execution& execution) const override {
        return start_simulation(setup_, execution);
    }

private:
    /// A stream whose grains may leave counts with its first batches only. A group that is past the limit is refused
    /// by `prepare`, with its place.
    [[nodiscard]] double likely_grains(const RunSettings& run) const {
        constexpr double batches_present = 100;
        double grains = 0;
        for (std::size_t index = 0; is_sound_ && index < settings_.grains.size(); ++index) {
            RunSettings counted = run;
            if (settings_.domain.removes_outside) {
                counted.end.time = std::min(run.end.time, batches_present * settings_.grains[index].value.every);
            }
            const bool is_known = index < setup_.groups.size() && setup_.groups[index].count > 0;
            const double count =
                is_known ? setup_.groups[index].count : likely_count(settings_, settings_.grains[index], counted);
            grains += count <= most_grains ? count : 0;
        }
        return grains;
    }

    void warn_of_overlaps(Reading& reading) const {
        const Stage& first = setup_.stages[0];
        Surroundings surroundings{walls_and_surfaces(setup_), {}};
        for (std::size_t wall = 0; wall < surroundings.walls.size(); ++wall) {
            const std::size_t rigid = setup_.walls.size();
            surroundings.walls[wall].is_present = wall < rigid ? first.has_wall[wall] : first.has_solid[wall - rigid];
        }
        std::vector<const Group*> groups; // those that have no warning of their own come first
        for (std::size_t index = 0; index < setup_.groups.size(); ++index) {
            if (const Group& group = setup_.groups[index]; first.has_group[index]) {
                groups.insert(group.kind.is_single || group.kind.is_fixed ? groups.begin() : groups.end(), &group);
            }
        }
        const Execution on_cpu{Backend::cpu, setup_.run.precision, setup_.run.threads};
        for (const Group* group : groups) {
            if (const std::string doubt = doubt_about_overlaps(setup_, on_cpu, *group, surroundings); !doubt.empty()) {
                reading.warn(group->path(), doubt);
            }
            for (const Sphere& sphere : group->given) {
                surroundings.grains.push_back({sphere.centre, sphere.radius});
            }
        }
    }

    Settings settings_;
    bool is_sound_ = false;
    Setup setup_{settings_};
};

} // namespace

std::unique_ptr<Problem> read_problem(Node& model, Reading& reading) {
    return std::make_unique<GranularProblem>(model, reading);
}

} // namespace lockstep::granular
