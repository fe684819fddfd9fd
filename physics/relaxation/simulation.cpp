// The order of the stages, and what is handed out when.
#include "physics/relaxation/simulation.hpp"

#include "engine/compute/failure.hpp"
#include "engine/compute/meanwhile.hpp"
#include "engine/compute/stopwatch.hpp"
#include "physics/relaxation/analysis/files.hpp"
#include "physics/relaxation/analysis/verdict.hpp"
#include "physics/relaxation/solver/solver.hpp"

#include <fmt/core.h>

namespace lockstep::relaxation {
namespace {

void archive_state(Archive& archive, const std::string& group, const Structure& structure, State& state) {
    archive.structs<double>(group + "/positions", state.positions, structure.positions.size());
    archive.structs<double>(group + "/reference", state.reference.positions, structure.positions.size());
    archive.structs<double>(group + "/prestresses", state.reference.prestresses);
    if (const std::size_t count = state.reference.prestresses.size();
        count != 0 && count != structure.triangles.size()) {
        archive.refuse(group + "/prestresses has the wrong length");
    }
    archive.structs<double>(group + "/chambers", state.chambers, structure.chambers.size());
    archive.array(group + "/unstressed_lengths", state.reference.unstressed_lengths, structure.lines.size());
}

class RelaxationSimulation final : public Simulation {
public:
    RelaxationSimulation(const Structure& structure, const Execution& execution)
        : structure_(structure), run_(structure.run), history_(structure) {
        auto first_case = meanwhile(structure.host(), [&] {
            cells_ = cells_of(structure_);
            state_ = input_state(structure_);
            begin(structure_, solve_, state_);
            return load_case_of(structure_, solve_, state_);
        });
        solver_ = std::make_unique<Solver>(structure, execution);
        load_case_ = first_case.get();
        solver_->start(load_case_, state_);
    }

    /// A solve is as far on as its residual has fallen, in decades.
    [[nodiscard]] Progress progress() const override {
        const double fall = std::log(std::clamp(least_residual_, structure_.settings.tolerance, 1.0));
        const double of_solve = fall < 0 ? fall / std::log(structure_.settings.tolerance) : 0;
        const double share =
            is_done() ? 1
                      : (solve_.stage + (solve_.part + of_solve) / stage().parts) / double(structure_.stages.size());
        return {{0, iterations()}, share, is_done()};
    }

    void advance() override {
        const Stopwatch watch;
        const std::int64_t before = solver_->motion().iterations;
        const std::int64_t to_frame = frame_after(iterations()) - iterations();
        const std::int64_t wanted = std::min({pacer_.steps(), to_frame, structure_.settings.max_iterations - before});
        for (const ResidualSample& sample : solver_->run(wanted)) {
            take(sample);
        }
        if (solver_->motion().iterations - before == std::min(pacer_.steps(), Solver::longest_batch)) {
            pacer_.record(solver_->motion().iterations - before, watch.seconds());
        }
    }

    void publish(Sink& sink) override {
        const Motion& motion = solver_->motion();
        const bool has_ended =
            motion.outcome != Outcome::moving || motion.iterations >= structure_.settings.max_iterations;
        if (has_ended && !is_done() && (samples_.empty() || samples_[samples_.size() - 2] < last_check_.iteration)) {
            samples_.insert(samples_.end(), {last_check_.iteration, last_check_.residual});
        }
        sink.samples(0, std::exchange(samples_, {}));
        if (is_done()) {
            return;
        }
        if (has_ended) {
            solver_->read_positions(state_.positions);
            end_solve(sink);
        } else if (iterations() > framed_ && frame_after(iterations() - 1) == iterations()) {
            solver_->read_positions(state_.positions);
            add_frame(Snapshot(structure_, load_case_, state_), time_within_solve(), ", still moving", sink);
            framed_ = iterations();
        }
    }

    void finish(Sink& sink) override { history_.report(sink); }

    void state(Archive& archive) override {
        archive.number("solve/stage", solve_.stage);
        archive.number("solve/part", solve_.part);
        archive.number("solve/iterations_before", earlier_iterations_);
        archive.number("solve/iterations_before_stage", iterations_before_stage_);
        archive.number("solve/last_check", last_check_.iteration);
        archive.number("solve/residual", last_check_.residual);
        archive.number("solve/least_residual", least_residual_);
        archive.number("solve/next_sample", next_sample_);
        archive.number("solve/framed", framed_);
        history_.state(archive);
        if (is_done()) {
            return;
        }
        solver_->read_positions(state_.positions);
        archive_state(archive, "state", structure_, state_);
        for (int earlier = 0; earlier < solve_.stage; ++earlier) {
            if (is_needed_after(earlier, solve_.stage)) {
                archive_state(archive, fmt::format("ends/{}", earlier), structure_, ends_[earlier]);
            }
        }
        if (archive.is_restoring()) {
            start_solver();
        }
        solver_->state(archive);
    }

    [[nodiscard]] std::size_t allocated_bytes() const override { return solver_->allocated_bytes(); }

private:
    [[nodiscard]] bool is_done() const { return solve_.stage >= std::ssize(structure_.stages); }
    [[nodiscard]] const Stage& stage() const { return structure_.stages[solve_.stage]; }
    [[nodiscard]] bool is_last_part() const { return solve_.part + 1 == stage().parts; }
    [[nodiscard]] std::int64_t iterations() const {
        return earlier_iterations_ + (is_done() ? 0 : solver_->motion().iterations);
    }

    [[nodiscard]] std::int64_t frame_after(std::int64_t iteration) const {
        return run_.frame_every && run_.frame_every->counts_steps() ? run_.frame_every->next_after({0, iteration}).steps
                                                                    : Span::no_steps;
    }

    /// The time of a frame counts the stages, so that the second ends at 2. Within a solve it nears that of its end.
    [[nodiscard]] double time_at(double share_of_solve) const {
        return solve_.stage + (solve_.part + share_of_solve) / stage().parts;
    }

    [[nodiscard]] double time_within_solve() const {
        const auto count = double(solver_->motion().iterations + 1);
        return time_at(count / (count + 1000));
    }

    /// Whether a stage after `later` starts from the end of `earlier`.
    [[nodiscard]] bool is_needed_after(int earlier, int later) const {
        return std::any_of(structure_.stages.begin() + std::min(later + 1, int(structure_.stages.size())),
                           structure_.stages.end(), [&](const Stage& each) { return each.from == earlier; });
    }

    void take(const ResidualSample& sample) {
        last_check_ = {double(earlier_iterations_) + sample.iteration, sample.residual};
        least_residual_ = std::min(least_residual_, sample.residual);
        if (const auto iteration = std::int64_t(last_check_.iteration); iteration >= next_sample_) {
            samples_.insert(samples_.end(), {last_check_.iteration, last_check_.residual});
            next_sample_ = run_.series_every.next_after({0, iteration}).steps;
        }
    }

    void start_solver() {
        load_case_ = {};
        load_case_ = load_case_of(structure_, solve_, state_);
        solver_->start(load_case_, state_);
    }

    void add_frame(const Snapshot& snapshot, double time, const std::string& remark, Sink& sink) const {
        if (run_.frame_every) {
            sink.frame(
                frame_of(snapshot, mesh_of(structure_, state_, cells_, label_of(structure_, solve_) + remark), time));
        }
    }

    void end_solve(Sink& sink) {
        std::optional<FoundForm> found;
        {
            const Snapshot snapshot(structure_, load_case_, state_);
            found = judge(snapshot, sink);
            if (!found) {
                record(snapshot, found, sink);
            }
        }
        if (found && is_last_part()) {
            state_.reference = std::move(found->reference);
            found->load_error = change_of_dead_loads(structure_, solve_, state_, load_case_);
            make_elastic(structure_, state_.reference, load_case_);
            record(Snapshot(structure_, load_case_, state_), found, sink);
        }
        go_on();
    }

    /// A shape that is no result is written under a name that says so, and the run fails.
    std::optional<FoundForm> judge(const Snapshot& snapshot, Sink& sink) {
        const std::string label = label_of(structure_, solve_);
        try {
            if (const std::string doubt = require_balance(snapshot, solver_->motion(), last_check_.residual);
                !doubt.empty()) {
                sink.warning(label + ": " + doubt);
            }
            if (!stage().finds_form) {
                return std::nullopt;
            }
            FoundForm found = found_form(snapshot);
            history_.add_update(solve_.stage, found.prestress_error, found.movement);
            sink.note(fmt::format("  {}: {}", label, pass_text(found)));
            return found;
        } catch (const InputError& error) {
            add_frame(snapshot, time_at(1), ", FAILED", sink);
            sink.shape(stage().name + ".failed", mesh_of(structure_, state_, cells_, label));
            throw RunFailure(fmt::format("{}, at a residual of {:.3g}: {}; {}. The last shape is in {}.failed.obj",
                                         label, last_check_.residual, error.what(), error.hint(), stage().name));
        }
    }

    void record(const Snapshot& snapshot, const std::optional<FoundForm>& found, Sink& sink) {
        auto pending = meanwhile(structure_.host(), [&] { return results_of(snapshot); });
        if (is_last_part() && run_.keeps_tables) {
            sink.shape(stage().name, mesh_of(structure_, state_, cells_, stage().name));
        }
        add_frame(snapshot, time_at(1), "", sink);
        Results results = pending.get();
        results["iterations"] = double(iterations() - iterations_before_stage_);
        results["residual"] = last_check_.residual;
        results["prestress_error"] = found ? found->prestress_error : 0;
        history_.add(solve_.stage, results);
        if (!is_last_part()) {
            return;
        }
        sink.note(fmt::format("  stage {}: {}", stage().name, stage_text(results)));
        for (const std::string& doubt : doubts_about_stage(snapshot, found)) {
            sink.warning(fmt::format("stage {}: {}", stage().name, doubt));
        }
        if (run_.keeps_tables) {
            sink.table(stage().name + "_reactions", table_of_reactions(snapshot));
            sink.table(stage().name + "_lines", table_of_lines(snapshot));
        }
        for (std::size_t chamber = 0; chamber < state_.chambers.size(); ++chamber) {
            state_.chambers[chamber].pressure = snapshot.pressure(chamber);
        }
    }

    void go_on() {
        framed_ = earlier_iterations_ = iterations();
        least_residual_ = 1;
        if (is_last_part()) {
            change_stage();
        } else {
            ++solve_.part;
        }
        if (is_done()) {
            return;
        }
        try {
            begin(structure_, solve_, state_);
            start_solver();
        } catch (const InputError& error) {
            throw RunFailure(fmt::format("{} cannot start: {}{}{}", label_of(structure_, solve_), error.what(),
                                         error.hint().empty() ? "" : "; ", error.hint()));
        }
    }

    void change_stage() {
        const int ended = solve_.stage;
        solve_ = {ended + 1, 0};
        iterations_before_stage_ = earlier_iterations_;
        if (is_needed_after(ended, solve_.stage)) {
            ends_[ended] = state_;
        }
        if (!is_done() && stage().from != ended) {
            state_ = ends_.at(stage().from);
        }
        std::erase_if(ends_, [&](const auto& end) { return !is_needed_after(end.first, solve_.stage); });
    }

    const Structure& structure_;
    const RunSettings& run_;
    std::unique_ptr<Solver> solver_;
    History history_;
    std::shared_ptr<const MeshCells> cells_;
    State state_;
    std::map<int, State> ends_; ///< of the stages from which a later one starts
    LoadCase load_case_;
    Solve solve_;
    BatchPacer pacer_;

    // Iterations count over the whole run.
    std::int64_t earlier_iterations_ = 0; ///< than this solve's
    std::int64_t iterations_before_stage_ = 0;
    std::int64_t next_sample_ = 0;
    std::int64_t framed_ = 0;
    ResidualSample last_check_;
    double least_residual_ = 1;
    std::vector<double> samples_;
};

} // namespace

std::unique_ptr<Simulation> start_simulation(const Structure& structure, const Execution& execution) {
    return std::make_unique<RelaxationSimulation>(structure, execution);
}

} // namespace lockstep::relaxation
