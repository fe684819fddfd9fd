#pragma once

#include "physics/waves/solver/storage.hpp"

namespace lockstep::waves {

/// Finds the wavemakers' strengths for all stages of the coming step.
template <class Backend, class Real>
void drive_wavemakers(const Backend& backend, const Sources<Real>& sources, const Clock* clock) {
    backend.for_each(sources.component_count, [=] LOCKSTEP_LAMBDA(int index) {
        sources.turn_component(index, 0, *clock);
        sources.turn_component(index, 1, *clock);
        sources.turn_component(index, 2, *clock);
    });
    backend.for_each(stages * sources.mode_count, [=] LOCKSTEP_LAMBDA(int index) { sources.sum_mode(index); });
    backend.for_each(stages * sources.maker_count * sources.grid.y.cells,
                     [=] LOCKSTEP_LAMBDA(int index) { sources.find_strength(index, *clock); });
}

/// In one dimension there are no columns, whose solver would add wx to the discharge.
template <class Backend, class Real>
void push_along_row(const Backend& backend, const Lines<Real>& row, const Real* wx, const Outcome<Real>& outcome) {
    backend.for_each(row.basin.grid.cells(), [=] LOCKSTEP_LAMBDA(int cell) {
        const Real pushed = outcome.pushed(outcome.qx[cell], row.mass(cell), wx[cell], Real(row.basin.clock->step));
        outcome.qx[cell] = row.basin.clock->paused ? outcome.qx[cell] : pushed;
    });
}

/// The order of a step. `Traversal` is a back end's own way through the grid; it visits the cells with the functions
/// of method/, and does nothing while the clock is paused.
template <class Backend, class Traversal, class Real>
class Solver final : public Stepper<Real> {
public:
    Solver(Backend backend, const Setup& setup)
        : backend_(std::move(backend)), setup_(setup), arrays_(backend_, setup), traversal_(backend_, setup.grid) {
        // A step of no length changes nothing, but it finds the first maxima and the first step.
        Solver::set_clock({});
        traversal_.finish(finishing());
        clock_.plan_step(traversal_.totals(), setup.rules);
    }

    [[nodiscard]] const Clock& clock() const override { return clock_; }

    void set_clock(const Clock& clock) override {
        clock_ = clock;
        backend_.upload(arrays_.clock, std::span<const Clock>(&clock_, 1));
    }

    std::vector<double> advance(std::int64_t steps, const Span& pause) override {
        Clock batch = clock_;
        batch.pause = pause;
        batch.paused = false;
        batch.samples = 0;
        set_clock(batch);
        backend_.repeat(maths::min<std::int64_t>(steps, arrays_.sample_rows), &arrays_.clock->paused,
                        [this] { step(); });
        clock_ = backend_.view(arrays_.clock, 1)[0];
        return samples();
    }

    std::vector<double> sample() override {
        clock_.samples = 1;
        clock_.sample_due = true;
        set_clock(clock_);
        read_gauges();
        return samples();
    }

    [[nodiscard]] HostView<Real> view(Lasting array) const override {
        return backend_.view(arrays_.array(array, clock_.now.steps), setup_.grid.cells());
    }

    [[nodiscard]] HostView<double> view(Sum array) const override {
        return backend_.view(arrays_.array(array), setup_.grid.cells());
    }

    void set(Lasting array, const std::vector<Real>& values) override {
        backend_.upload(arrays_.array(array, clock_.now.steps), std::span(values));
    }

    void set(Sum array, const std::vector<double>& values) override {
        backend_.upload(arrays_.array(array), std::span(values));
    }

    [[nodiscard]] std::size_t allocated_bytes() const override { return backend_.allocated_bytes(); }

private:
    static constexpr std::array<Real, stages> shares{1, Real(1.0 / 4), Real(2.0 / 3)};

    void step() {
        drive_wavemakers(backend_, arrays_.sources, arrays_.clock);
        for (int stage = 0; stage < stages; ++stage) {
            if (setup_.dispersive) {
                traversal_.template add_explicit_terms<true>(explicit_stage(stage));
                add_dispersion(stage);
            } else {
                traversal_.template add_explicit_terms<false>(explicit_stage(stage));
            }
        }
        traversal_.finish(finishing());
        traversal_.tick(arrays_.clock, setup_.rules);
        read_gauges();
    }

    /// A sweep solves all rows for wx with wy held, and then all columns for wy with the new wx.
    void add_dispersion(int stage) {
        const Real* guess = stage == 0 ? arrays_.second_wy : arrays_.guessed_wy;
        if (!setup_.grid.is_plane()) {
            traversal_.solve_rows(lines(stage, arrays_.load_x, guess), arrays_.wx);
            push_along_row(backend_, lines(stage, arrays_.load_x, guess), arrays_.wx, last_outcome(stage));
            return;
        }
        for (int sweep = 1; sweep <= setup_.sweeps; ++sweep) {
            traversal_.solve_rows(lines(stage, arrays_.load_x, sweep == 1 ? guess : arrays_.guessed_wy), arrays_.wx);
            Outcome<Real> for_next_sweep{};
            for_next_sweep.kept = arrays_.guessed_wy;
            traversal_.solve_columns(lines(stage, arrays_.load_y, arrays_.wx),
                                     sweep == setup_.sweeps ? last_outcome(stage) : for_next_sweep);
        }
    }

    /// The stages stand at t, t + dt and t + dt/2. So the second guesses wy by extrapolating the first's from the step
    /// before, the third takes the mean of both, and the next step's first takes the second's.
    [[nodiscard]] Outcome<Real> last_outcome(int stage) const {
        const Flow<Real>& next = arrays_.flows[(stage + 1) % stages];
        Outcome<Real> outcome{nullptr, nullptr, arrays_.first_wy, 0, 0, next.qx, next.qy, shares[stage]};
        if (stage < 2) {
            outcome.kept = stage == 0 ? arrays_.first_wy : arrays_.second_wy;
            outcome.guess = arrays_.guessed_wy;
            outcome.of_solution = stage == 0 ? 2 : Real(0.5);
            outcome.of_first = 1 - outcome.of_solution;
        }
        return outcome;
    }

    [[nodiscard]] ExplicitStage<Real> explicit_stage(int stage) const {
        const Storage<Real>& a = arrays_;
        return {a.basin,       a.sources,  a.marks,        stage,
                shares[stage], a.flows[0], a.flows[stage], a.flows[(stage + 1) % stages],
                a.rise,        a.weight,   a.load_x,       a.load_y};
    }

    [[nodiscard]] Lines<Real> lines(int stage, const Real* load, const Real* crossing) const {
        return {arrays_.basin, arrays_.flows[stage].eta, arrays_.weight, load, crossing};
    }

    [[nodiscard]] Finish<Real> finishing() const {
        const Storage<Real>& a = arrays_;
        return {a.basin, setup_.rules, a.flows[0], a.marks,        a.statistics,
                a.rise,  a.sponge_x,   a.sponge_y, a.sources.reach};
    }

    void read_gauges() { backend_.for_each(arrays_.gauges.count + 1, arrays_.gauges); }

    [[nodiscard]] std::vector<double> samples() const {
        return download(backend_, arrays_.gauges.rows, clock_.samples * sample_width(arrays_.gauges.count));
    }

    Backend backend_;
    const Setup& setup_;
    Storage<Real> arrays_;
    Traversal traversal_;
    Clock clock_;
};

} // namespace lockstep::waves
