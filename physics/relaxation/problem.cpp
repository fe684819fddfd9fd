#include "physics/relaxation/problem.hpp"
#include "engine/scenario/text.hpp"
#include "engine/scenario/vector_text.hpp"
#include "physics/relaxation/outputs.hpp"
#include "physics/relaxation/setup/geometry.hpp"
#include "physics/relaxation/setup/refinement.hpp"
#include "physics/relaxation/simulation.hpp"

namespace lockstep::relaxation {
namespace {

// In bytes, for a node and its two triangles.
constexpr double net_bytes = 400;
constexpr double host_bytes = 1100; ///< with a frame
constexpr double state_bytes = 100;

class RelaxationProblem final : public Problem {
public:
    RelaxationProblem(Node& model, Reading& reading) {
        reading.attempt(model, [&] { model_keys().read(model, settings_, reading); });
        is_sound_ = reading.is_model_sound();
    }

    [[nodiscard]] Timekeeping timekeeping() const override { return {.end = Timekeeping::End::timeless, .unit = ""}; }
    [[nodiscard]] Outputs outputs() const override { return outputs_of(settings_); }

    [[nodiscard]] Memory memory(Backend backend, const RunSettings& /*run*/) const override {
        const double nodes = structure_.positions.empty() ? likely_size() : double(structure_.positions.size());
        std::set<std::string> kept;
        for (const auto& stage : settings_.stages) {
            kept.insert(stage.value.from.value_or(""));
        }
        const double states = nodes * state_bytes * double(kept.size());
        const double host = nodes * host_bytes + states;
        const double checkpoint = states + nodes * double(sizeof(RoughVector) + sizeof(Symmetric));
        return backend == Backend::cpu ? Memory{host + nodes * net_bytes, 0, checkpoint}
                                       : Memory{host, nodes * net_bytes, checkpoint};
    }

    void prepare(const RunSettings& run, Reading& reading) override {
        if (is_sound_) {
            structure_.run = run;
            build(structure_, reading);
        }
    }

    /// An increment takes iterations in proportion to the nodes along a side.
    [[nodiscard]] Effort effort(const RunSettings& /*run*/) const override {
        const auto nodes = double(structure_.used_nodes.size());
        double iterations = 0;
        for (const Stage& stage : structure_.stages) {
            iterations += 10 * std::sqrt(nodes) * double(stage.parts);
        }
        return Pace{.core_rate = 2e7, .gpu_rate = 8e9, .gpu_step = 5e-6}.effort(nodes * iterations, iterations);
    }

    [[nodiscard]] Estimate estimate() const override {
        const auto nodes = double(structure_.positions.size());
        const auto lines = double(structure_.lines.size());
        const auto triangles = double(structure_.triangles.size());
        double frames = 0;
        for (const Stage& stage : structure_.stages) {
            frames += structure_.run.frame_every ? (stage.finds_form ? 1 : stage.parts) : 0;
        }
        return {.items = double(structure_.used_nodes.size()),
                .step = 1,
                .facts = facts(),
                .table_bytes = double(structure_.stages.size()) * (30 * nodes + 12 * triangles + 100 * lines),
                .field_bytes = frames * (96 * nodes + 66 * (lines + triangles))};
    }

    [[nodiscard]] Refinement refinement() const override { return refinement_of(settings_); }

    [[nodiscard]] std::unique_ptr<Simulation> start(const Execution& execution) const override {
        return start_simulation(structure_, execution);
    }

private:
    /// One that is past the limit is refused by `prepare`, with its place.
    [[nodiscard]] double likely_size() const {
        double nodes = 0;
        for (const auto& mesh : settings_.meshes) {
            nodes += is_sound_ ? likely_nodes(mesh.value) : 0;
        }
        for (const auto& [name, cables] : settings_.cables) {
            nodes += is_sound_ ? double(cables.segments) * double(cables.between ? cables.between->size() : 1) : 0;
        }
        return nodes > most_mesh_points ? 0 : nodes;
    }

    /// No name has a slash, so the lists can be read back.
    [[nodiscard]] std::vector<Fact> facts() const {
        const std::size_t unused = structure_.positions.size() - structure_.used_nodes.size();
        const std::string elements =
            fmt::format("{} lines and {} triangles{}", structure_.lines.size(), structure_.triangles.size(),
                        unused > 0 ? fmt::format("; nodes that none uses are left out: {}", unused) : "");
        return {{"elements", elements, true},
                {"bounding box", place_text(structure_.box.low) + " to " + place_text(structure_.box.high), true},
                {"stages", joined(names_in(settings_.stages), " / "), true}};
    }

    Settings settings_;
    bool is_sound_ = false;
    Structure structure_{settings_};
};

} // namespace

std::unique_ptr<Problem> read_problem(Node& model, Reading& reading) {
    return std::make_unique<RelaxationProblem>(model, reading);
}

} // namespace lockstep::relaxation
