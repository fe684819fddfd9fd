#include "physics/granular/simulation.hpp"

#include "engine/compute/failure.hpp"
#include "engine/compute/stopwatch.hpp"
#include "physics/granular/analysis/frames.hpp"
#include "physics/granular/analysis/series.hpp"
#include "physics/granular/outputs.hpp"
#include "physics/granular/solver/alarm_reporter.hpp"
#include "physics/granular/solver/lowering.hpp"
#include "physics/granular/solver/misfits.hpp"

namespace lockstep::granular {
namespace {

struct StageRecord {
    double step = 0; ///< a run that is extended keeps it
    double seconds = 0;
    double grain_steps = 0;
    double element_steps = 0;
    std::int64_t searches = 0;
};

/// What a stage or a stream adds comes just before the next step, and so after the output of that time.
class GranularSimulation final : public Simulation {
public:
    GranularSimulation(const Setup& setup, const Execution& execution)
        : setup_(setup), run_(setup.run), solver_(setup, execution), supply_(setup, execution, solver_, doubts_),
          surveyor_(setup, solver_), solid_surveyor_(setup, solver_), alarm_reporter_(setup, solver_, supply_),
          records_(setup.stages.size()), names_(outputs_of(setup.settings).series[0].series),
          row_(names_.size(), maths::not_a_number), bed_levels_(setup.solids.size(), maths::not_a_number) {
        enter_stage();
        supply_.pour(now());
    }

    [[nodiscard]] Progress progress() const override {
        Progress progress{now(), run_.end.share_reached(now()), run_.end.is_reached(now()) && !has_failed()};
        for (const StageRecord& record : records_) {
            progress.work += record.grain_steps;
        }
        return progress;
    }

    void advance() override {
        if (steps_left_in_stage() <= 0) {
            const double end = setup_.stages[stage_].end;
            origin_ = std::abs(now().time - end) <= 1e-6 * step() ? end : now().time;
            steps_in_stage_ = 0;
            ++stage_;
            enter_stage();
        }
        supply_.pour(now());
        const Span output = sooner(run_.series_every.next_after(now()),
                                   run_.frame_every ? run_.frame_every->next_after(now()) : Span());
        const double left =
            std::min(steps_until(sooner(sooner(run_.end, output), supply_.next_batch())), steps_left_in_stage());
        take_steps(std::int64_t(maths::clamp(left, 1.0, double(pacer_.steps()))));
        const double before = origin_ + double(steps_in_stage_ - 1) * step();
        is_sample_due_ = run_.series_every.recurs(before, now()) || steps_left_in_stage() <= 0;
        is_frame_due_ = run_.frame_every && run_.frame_every->recurs(before, now());
    }

    void publish(Sink& sink) override {
        for (const std::string& doubt : std::exchange(doubts_, {})) {
            sink.warning(doubt);
        }
        if (has_failed()) {
            alarm_reporter_.warn(sink, solver_.walls(), now().time);
            throw RunFailure(alarm_reporter_.failure(now().time));
        }
        if (std::exchange(is_sample_due_, false)) {
            add_sample(sink);
        }
        if (std::exchange(is_frame_due_, false)) {
            add_frame(sink);
        }
    }

    void finish(Sink& sink) override {
        if (sampled_ != steps_) {
            add_sample(sink);
        }
        if (run_.frame_every && framed_ != steps_) {
            add_frame(sink);
        }
        for (std::size_t index = 0; index < names_.size(); ++index) {
            sink.result(names_[index].name, row_[index]);
        }
        const std::vector<Watch> watches = solver_.watches();
        for (std::size_t index = 0; index < watches.size(); ++index) {
            const Group& group = setup_.groups[index];
            const int count = supply_.accounts()[index].count;
            const std::string prefix = "grains." + group.name + ".";
            sink.curve(prefix + "passing", passing_curve(group, count));
            if (group.kind.is_single && count > 0) {
                sink.result(prefix + "peak_force", watches[index].peak_force);
                sink.result(prefix + "peak_overlap", watches[index].peak_overlap);
                sink.result(prefix + "contact_time", watches[index].contact_time);
            }
        }
        for (const SolidBody& solid : setup_.solids) {
            sink.result("solids." + solid.name + ".mass", solid.mass);
            sink.result("solids." + solid.name + ".elements", double(solid.mesh.elements.size()));
            sink.result("solids." + solid.name + ".stable_step", solid.stable_step());
        }
        for (int stage = 0; stage <= stage_; ++stage) {
            sink.result("stages." + setup_.stages[stage].name + ".step", records_[stage].step);
        }
    }

    void state(Archive& archive) override {
        archive.number("clock/stage", stage_);
        archive.number("clock/origin", origin_);
        archive.number("clock/steps_in_stage", steps_in_stage_);
        archive.number("clock/steps", steps_);
        archive.number("clock/sampled", sampled_);
        archive.number("clock/framed", framed_);
        archive.column("stages/step", records_, &StageRecord::step);
        archive.column("stages/seconds", records_, &StageRecord::seconds);
        archive.column("stages/grain_steps", records_, &StageRecord::grain_steps);
        archive.column("stages/searches", records_, &StageRecord::searches);
        archive.array("series/last", row_, names_.size());
        alarm_reporter_.state(archive);
        if (!setup_.solids.empty()) {
            archive.column("stages/element_steps", records_, &StageRecord::element_steps);
            archive.array("solids/bed_levels", bed_levels_, setup_.solids.size());
        }
        if (archive.is_restoring()) {
            solver_.enter(setup_.stages.at(stage_), step(), origin_);
            is_sample_due_ = is_frame_due_ = false;
            doubts_.clear(); // those of the start are among the stored warnings
        }
        supply_.state(archive);
        solver_.state(archive);
    }

    [[nodiscard]] std::map<std::string, double> speeds(double /*seconds*/) const override {
        std::map<std::string, double> speeds;
        for (int stage = 0; stage <= stage_; ++stage) {
            const std::string prefix = "stages." + setup_.stages[stage].name + ".";
            speeds[prefix + "grain_steps_per_second"] = records_[stage].grain_steps / records_[stage].seconds;
            speeds[prefix + "list_builds"] = double(records_[stage].searches);
            if (!setup_.solids.empty()) {
                speeds[prefix + "element_steps_per_second"] = records_[stage].element_steps / records_[stage].seconds;
            }
        }
        return speeds;
    }

    [[nodiscard]] std::size_t allocated_bytes() const override { return solver_.stepper().allocated_bytes(); }

private:
    [[nodiscard]] double step() const { return records_[stage_].step; }
    [[nodiscard]] Instant now() const { return {origin_ + double(steps_in_stage_) * step(), steps_}; }
    [[nodiscard]] bool has_failed() const { return solver_.alarms().ends_run(); }

    [[nodiscard]] double steps_until(const Span& span) const {
        const double by_time =
            std::ceil((span.time / (1 + Span::rounding) - origin_) / step()) - double(steps_in_stage_);
        return std::min(by_time, double(span.steps - steps_));
    }

    /// A stage ends at the first step at or past its end, and has at least one.
    [[nodiscard]] double steps_left_in_stage() const {
        return std::max(1.0, std::ceil((setup_.stages[stage_].end - origin_) / step() - 1e-6)) -
               double(steps_in_stage_);
    }

    void enter_stage() {
        const Stage& stage = setup_.stages[stage_];
        records_[stage_].step = stage.step;
        const double before = deepest_overlap();
        const std::vector<double> depths = depths_in_planes(setup_, solver_);
        solver_.enter(stage, stage.step, origin_);
        supply_.enter(stage, origin_);
        for (const Lowering& lowering : stage.lowerings) {
            supply_.pour(now());
            lower(lowering);
        }
        for (const std::string& misfit : misfits(setup_, solver_, depths)) {
            doubts_.push_back(fmt::format("at the start of the stage {}, {}", stage.name, misfit));
        }
        if (const double after = deepest_overlap(); after > std::max(before, 0.02)) {
            doubts_.push_back(fmt::format("what the stage {} starts with overlaps by {:.0f} % of a radius, which may "
                                          "throw grains about; move the grains, walls or solids that it adds",
                                          stage.name, 100 * after));
        }
    }

    /// The bed's level is as far above the grains' centre of mass as their lowest point is below it.
    void lower(const Lowering& lowering) {
        const Surroundings surroundings = solver_.surroundings();
        if (const int solid = lowering.wall - int(setup_.walls.size()); solid >= 0) {
            const Totals all = surveyor_.census(supply_.batches()).of_all_groups();
            double lowest = maths::infinity;
            for (const Place& grain : surroundings.grains) {
                lowest = std::min(lowest, grain.centre.z - grain.radius);
            }
            bed_levels_[solid] = 2 * all.moment.z / all.mass - lowest;
        }
        solver_.lower(lowering.wall, drop_for(lowering, setup_, surroundings));
    }

    double deepest_overlap() { return surveyor_.census(supply_.batches()).of_all_groups().depth; }

    void take_steps(std::int64_t count) {
        StageRecord& record = records_[stage_];
        record.searches -= solver_.searches();
        record.grain_steps -= solver_.grain_steps();
        const Stopwatch watch;
        const std::int64_t taken = solver_.take_steps(origin_, steps_in_stage_, count);
        pacer_.record(taken, watch.seconds());
        record.seconds += watch.seconds();
        record.searches += solver_.searches();
        record.grain_steps += solver_.grain_steps();
        for (std::size_t solid = 0; solid < setup_.solids.size(); ++solid) {
            const bool is_present = setup_.stages[stage_].has_solid[solid];
            record.element_steps += is_present ? double(taken) * double(setup_.solids[solid].mesh.elements.size()) : 0;
        }
        steps_ += taken;
        steps_in_stage_ += taken;
    }

    /// The first sample has no steps behind it.
    void take_present_forces(Sample& sample) const {
        const bool has_single = std::any_of(setup_.groups.begin(), setup_.groups.end(),
                                            [](const Group& group) { return group.kind.is_single; });
        const ForceSurvey survey = surveyor_.forces(false, false);
        for (const WallContact& contact : survey.wall_contacts) {
            WallLoad& load = sample.loads[contact.wall];
            const int solid = contact.wall - int(setup_.walls.size());
            const Point axle = solid >= 0 ? sample.solids[solid].solid.axle() : Point();
            load = {load.force + contact.load.force,
                    load.torque + contact.load.torque - cross(axle, contact.load.force)};
        }
        for (const GrainState& grain : has_single ? solver_.grains() : std::vector<GrainState>()) {
            sample.forces[grain.group] = survey.forces[grain.index].force;
        }
    }

    void add_sample(Sink& sink) {
        Sample sample{surveyor_.census(supply_.batches()), solver_.walls(), solver_.take_loads(), {}, {}};
        sample.solids = solid_surveyor_.census();
        sample.bed_levels = bed_levels_;
        const std::vector<Watch> watches = solver_.take_watches();
        const double share = 1 / std::max(1.0, double(steps_ - sampled_));
        for (WallLoad& load : sample.loads) {
            load = {share * load.force, share * load.torque};
        }
        for (std::size_t index = 0; index < watches.size(); ++index) {
            const Supply::Account& account = supply_.accounts()[index];
            const Totals& present = sample.census.groups[index];
            sample.forces.push_back(share * watches[index].force_sum);
            sample.has_group.push_back(account.is_open || (account.count > 0 && setup_.groups[index].is_stream()));
            sample.removed_mass += present.count < account.count ? account.mass - present.mass : 0;
        }
        if (steps_ == 0) {
            take_present_forces(sample);
        }
        update_series(row_, setup_, sample);
        std::vector<double> values{now().time};
        values.insert(values.end(), row_.begin(), row_.end());
        sink.samples(0, values);
        alarm_reporter_.warn(sink, sample.walls, now().time);
        alarm_reporter_.warn_of_crossing(sink, sample.solids, now().time);
        sampled_ = steps_;
    }

    void add_frame(Sink& sink) {
        sink.frame(frame_of(setup_, solver_, surveyor_, now().time));
        framed_ = steps_;
    }

    const Setup& setup_;
    const RunSettings& run_;
    std::vector<std::string> doubts_; ///< until they are published
    Solver solver_;
    Supply supply_;
    Surveyor surveyor_;
    SolidSurveyor solid_surveyor_;
    AlarmReporter alarm_reporter_;
    BatchPacer pacer_;

    int stage_ = 0;
    double origin_ = 0; ///< when the stage began
    std::int64_t steps_in_stage_ = 0;
    std::int64_t steps_ = 0;
    std::vector<StageRecord> records_;

    std::vector<Variable> names_;    ///< of the series
    std::vector<double> row_;        ///< their last values
    std::vector<double> bed_levels_; ///< when each solid was lowered
    std::int64_t sampled_ = 0;       ///< the step of the last sample
    std::int64_t framed_ = 0;
    bool is_sample_due_ = true;
    bool is_frame_due_ = run_.frame_every.has_value();
};

} // namespace

std::unique_ptr<Simulation> start_simulation(const Setup& setup, const Execution& execution) {
    return std::make_unique<GranularSimulation>(setup, execution);
}

} // namespace lockstep::granular
